import type { MigrationInterface, QueryRunner } from 'typeorm';
import { addOptionalText, createTables, refuseDowngrade } from './table-builder.js';

/** The names by which people know a deleted instance, a Pod, and whoever has paused automation. */
export class Names implements MigrationInterface {
  readonly name = 'Names0000000000025';
  readonly down = refuseDowngrade;

  async up(runner: QueryRunner): Promise<void> {
    await createTables(runner, [
      {
        name: 'deleted_instances',
        columns: { id: 'id', project: 'name', name: 'text?' },
        primaryKey: ['id'],
      },
    ]);
    await addOptionalText(runner, 'health', 'vnfcNames');
    await addOptionalText(runner, 'automation_pauses', 'pausedBy');
  }
}
