import type { MigrationInterface, QueryRunner } from 'typeorm';
import { createTables, refuseDowngrade, type TableDefinition } from './table-builder.js';

const snapshots: TableDefinition = {
  name: 'snapshots',
  columns: {
    id: 'id',
    project: 'name',
    state: 'id',
    instanceId: 'id?',
    revision: 'int?',
    vimKey: 'id?',
    registeredVimId: 'id?',
    operationId: 'id?',
    document: 'text',
    secrets: 'text?',
  },
  primaryKey: ['id'],
  indexes: [['instanceId', 'revision'], ['project', 'id'], ['registeredVimId']],
};

export class VnfSnapshots implements MigrationInterface {
  readonly name = 'VnfSnapshots0000000000024';
  readonly down = refuseDowngrade;

  up(runner: QueryRunner): Promise<void> {
    return createTables(runner, [snapshots]);
  }
}
