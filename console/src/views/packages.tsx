import { Action } from '../actions/action.js';
import { UploadDialog } from '../actions/upload.js';
import { request, type Package } from '../api/routes.js';
import { Badge } from '../parts/badge.js';
import { Batches } from '../parts/lists.js';
import { Card, Page } from '../parts/page.js';
import { Lines, Table, type Columns } from '../parts/table.js';
import { shortId } from '../words.js';

const COLUMNS: Columns<Package> = {
  Product: ({ id, vnfProductName, vnfProvider }) => (
    <Lines under={vnfProvider}>{vnfProductName ?? shortId(id)}</Lines>
  ),
  Version: ({ vnfSoftwareVersion }) => vnfSoftwareVersion,
  State: (one) => <PackageBadge {...one} />,
  'In use': ({ usageState }) => (usageState === 'IN_USE' ? 'Yes' : 'No'),
  VNFD: ({ vnfdId }) => vnfdId && <code>{vnfdId}</code>,
};

export function PackagesView() {
  return (
    <Page
      title="Packages"
      summary="What instances are made from, and updated to."
      actions={<Action label="Upload" isPrimary dialog={(props) => <UploadDialog {...props} />} />}
    >
      <Card title="Catalogue">
        <Batches of={request('GET /vnfpkgm/v1/vnf_packages')}>
          {(rows) => (
            <Table
              name="packages"
              rows={rows.toReversed()}
              columns={COLUMNS}
              empty="No packages."
            />
          )}
        </Batches>
      </Card>
    </Page>
  );
}

function PackageBadge({ onboardingState, operationalState, onboardingFailureDetails }: Package) {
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
