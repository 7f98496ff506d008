import type { MigrationInterface, QueryRunner } from 'typeorm';
import { createTables, refuseDowngrade, type TableDefinition } from './table-builder.js';

const entries: TableDefinition = {
  name: 'audit_entries',
  columns: {
    id: 'id',
    at: 'time',
    project: 'name',
    caller: 'name',
    outcome: 'id',
    instanceId: 'id?',
    document: 'text',
  },
  primaryKey: ['id'],
  indexes: [['at'], ['instanceId', 'id']],
};

export class Audit implements MigrationInterface {
  readonly name = 'Audit0000000000023';
  readonly down = refuseDowngrade;

  up(runner: QueryRunner): Promise<void> {
    return createTables(runner, [entries]);
  }
}
