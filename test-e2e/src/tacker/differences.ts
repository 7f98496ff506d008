/** How a replay may depart from its recording, by its row in docs/reference/tacker.md. */
export const DIFFERENCES: Record<string, RegExp> = {
  'More routes':
    /^api\/05(?:1-.*: status 409|[23]-.*: status 202)$|^notifications: also \/full (?:OPERATE|SCALE_TO_LEVEL) /,
  'More links':
    /: adds (?:\[\])?\/_links\/(?:cancel|changeCurrentVnfPkg|changeFlavour|createSnapshot|operate|revertToSnapshot|scaleToLevel|vnfd)\b/,
  'The link `changeExtConn`': /: lacks (?:\[\])?\/_links\/changeExtConn\b/,
  "A VNFC's `metadata`":
    /: adds \S*(?:vnfcResourceInfo|affectedVnfcs)\[\]\/metadata\/(?:uid|namespace|v1_id) /,
  "An affected resource's handle": /: adds \S*affectedVnfcs\[\]\/computeResource\/vimConnectionId /,
  '`softwareImages`': /: adds \/softwareImages array$/,
  'Bad JSON': /^api\/0(?:29|75)-.*: status 400$/,
  'An `Accept` without JSON': /^api\/031-.*: status 406$/,
  'A callback that fails its test': /^api\/016-.*: status 422$/,
  'A webhook body without `alerts`': /^api\/074-.*: status 400$/,
  'An unknown path': /^api\/025-.*: (?:adds|lacks) \/(?:status|detail|code|message) /,
  "An error's `Content-Type`":
    /^api\/(?:01[12]|025|105)-.*: header Content-Type: application\/problem\+json$/,
  '`notificationStatus` of PROCESSING and ROLLING_BACK on v2':
    /-(?:PROCESSING|ROLLING_BACK): (?:adds \/notificationStatus "START"|lacks \/notificationStatus "RESULT")$/,
};
