import { InstanceLink } from '../parts/instance-names.js';
import { useProjectColumn, type Columns } from '../parts/table.js';

interface Named {
  vnfInstanceName?: string;
  project?: string;
  isInstanceDeleted?: boolean;
}

/** The columns that say whose a row is. The table of a single instance has none. */
export function useInstanceColumns<Row extends Named>(
  isOfOne: boolean | undefined,
  idOf: (row: Row) => string | undefined,
): Columns<Row> {
  const project = useProjectColumn();
  const link = (row: Row) => {
    const id = idOf(row);
    return (
      id && <InstanceLink id={id} name={row.vnfInstanceName} isDeleted={row.isInstanceDeleted} />
    );
  };
  return isOfOne ? {} : { Instance: link, ...project };
}
