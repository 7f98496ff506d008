import type { VNode } from 'preact';
import type { Overview } from '../api/routes.js';
import type { IconName, Tone } from '../parts/badge.js';
import { AlarmsView } from '../views/alarms.js';
import { AlertsView } from '../views/alerts.js';
import { FleetView } from '../views/fleet/page.js';
import { InstanceView } from '../views/instance/page.js';
import { JobView } from '../views/job.js';
import { JobsView } from '../views/jobs.js';
import { ModelView, SnapshotView } from '../views/model.js';
import { OperationView } from '../views/operation.js';
import { OperationsView } from '../views/operations.js';
import { PackagesView } from '../views/packages.js';
import { RolloutsView } from '../views/rollouts/list.js';
import { RolloutView } from '../views/rollouts/page.js';
import { VimsView } from '../views/vims.js';

export interface Section {
  /** The first part of its paths. */
  name: string;
  title: string;
  icon: IconName;
  /** Pressed after `g`, it goes there. */
  key: string;
  /** The view for the rest of the path. */
  view: (...rest: (string | undefined)[]) => VNode;
  /** The API shows it only to an admin of all projects. */
  spansProjects?: boolean;
  count?: (overview: Overview) => { value: number; tone: Tone; meaning: string };
}

export const SECTIONS: Section[] = [
  {
    name: 'fleet',
    title: 'Fleet',
    icon: 'grid',
    key: 'f',
    view: (id) => (id ? <InstanceView id={id} /> : <FleetView />),
    count: ({ instances }) => ({ value: instances.attention, tone: 'bad', meaning: 'in trouble' }),
  },
  {
    name: 'rollouts',
    title: 'Rollouts',
    icon: 'waves',
    key: 'r',
    view: (id) => (id ? <RolloutView id={id} /> : <RolloutsView />),
  },
  {
    name: 'operations',
    title: 'Operations',
    icon: 'steps',
    key: 'o',
    view: (id) => (id ? <OperationView id={id} /> : <OperationsView />),
    count: ({ instances }) => ({ value: instances.busy, tone: 'busy', meaning: 'under way' }),
  },
  {
    name: 'alarms',
    title: 'Alarms',
    icon: 'bell',
    key: 'a',
    view: () => <AlarmsView />,
    count: ({ activeAlarms }) => ({ value: activeAlarms, tone: 'bad', meaning: 'active' }),
  },
  {
    name: 'alerts',
    title: 'Alerts',
    icon: 'bolt',
    key: 'l',
    view: () => <AlertsView />,
    count: ({ waitingAlerts }) => ({ value: waitingAlerts, tone: 'warn', meaning: 'waiting' }),
  },
  {
    name: 'measurements',
    title: 'Measurements',
    icon: 'chart',
    key: 'm',
    view: (id) => (id ? <JobView id={id} /> : <JobsView />),
  },
  { name: 'packages', title: 'Packages', icon: 'box', key: 'p', view: () => <PackagesView /> },
  { name: 'vims', title: 'VIMs', icon: 'server', key: 'v', view: () => <VimsView /> },
  {
    name: 'model',
    title: 'Cluster model',
    icon: 'layers',
    key: 'c',
    spansProjects: true,
    view: (vimId, collector) =>
      vimId && collector ? <SnapshotView vimId={vimId} collector={collector} /> : <ModelView />,
  },
];
