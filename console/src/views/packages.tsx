import { useContext, useState } from 'preact/hooks';
import { Action, ActionButton, useMayChange } from '../actions/action.js';
import { DeletePackageDialog } from '../actions/delete-package.js';
import { DeployDialog } from '../actions/deploy.js';
import { UploadDialog } from '../actions/upload.js';
import { request, type CatalogueEntry } from '../api/routes.js';
import { Badge } from '../parts/badge.js';
import { Batches } from '../parts/lists.js';
import { Card, Page } from '../parts/page.js';
import { Lines, Table, useProjectColumn, type Columns } from '../parts/table.js';
import { Shell } from '../shell/context.js';
import { shortId, versionOf } from '../words.js';

const COLUMNS: Columns<CatalogueEntry> = {
  Product: ({ id, vnfProductName, vnfProvider }) => (
    <Lines under={vnfProvider}>{vnfProductName ?? shortId(id)}</Lines>
  ),
  Version: (entry) => (
    <Lines under={entry.vnfdId && <code>{entry.vnfdId}</code>}>{versionOf(entry)}</Lines>
  ),
  State: (entry) => <PackageBadge {...entry} />,
  'In use': ({ isInUse }) => (isInUse ? 'Yes' : 'No'),
};

export function PackagesView() {
  const { caller, overview } = useContext(Shell);
  // Kept here, as a row moves to another page when a colleague uploads a package.
  const [deploying, setDeploying] = useState<CatalogueEntry>();
  const obstacleOf = ({ operationalState, project }: CatalogueEntry) => {
    if (overview?.heldSince) return 'Gybe is on hold after a restore.';
    if (project !== caller?.project) return 'It belongs to another project.';
    return operationalState !== 'ENABLED' && 'It is not enabled.';
  };
  const actions = (entry: CatalogueEntry) => (
    <span class="row tight">
      <ActionButton
        label="Deploy"
        obstacle={obstacleOf(entry)}
        onClick={() => setDeploying(entry)}
      />
      <Action
        label="Delete"
        obstacle={entry.isInUse && 'An instance uses it.'}
        dialog={(props) => <DeletePackageDialog {...props} entry={entry} />}
      />
    </span>
  );
  const columns = {
    ...COLUMNS,
    ...useProjectColumn(),
    ...(useMayChange() && { Actions: actions }),
  };
  return (
    <Page
      title="Packages"
      summary="What instances are made from, and updated to."
      actions={<Action label="Upload" isPrimary dialog={(props) => <UploadDialog {...props} />} />}
    >
      <Card title="Catalogue">
        <Batches of={request('GET /gybe/v1/catalogue', { query: { sort: 'newest' } })}>
          {(rows) => <Table name="packages" rows={rows} columns={columns} empty="No packages." />}
        </Batches>
      </Card>
      {deploying && <DeployDialog entry={deploying} onClose={() => setDeploying(undefined)} />}
    </Page>
  );
}

function PackageBadge({
  onboardingState,
  operationalState,
  onboardingFailureDetails,
}: CatalogueEntry) {
  if (onboardingState === 'UPLOADING') return <Badge tone="busy">Uploading</Badge>;
  if (operationalState === 'ENABLED') return <Badge tone="good">Enabled</Badge>;
  if (onboardingState === 'ONBOARDED') return <Badge tone="idle">Disabled</Badge>;
  if (!onboardingFailureDetails) return <Badge tone="idle">Empty</Badge>;
  return (
    <Lines under={onboardingFailureDetails.detail}>
      <Badge tone="bad">Refused</Badge>
    </Lines>
  );
}
