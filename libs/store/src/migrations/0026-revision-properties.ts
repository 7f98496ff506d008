import type { MigrationInterface, QueryRunner } from 'typeorm';
import { addOptionalText, refuseDowngrade } from './table-builder.js';

export class RevisionProperties implements MigrationInterface {
  readonly name = 'RevisionProperties0000000000026';
  readonly down = refuseDowngrade;

  up(runner: QueryRunner): Promise<void> {
    return addOptionalText(runner, 'revisions', 'properties');
  }
}
