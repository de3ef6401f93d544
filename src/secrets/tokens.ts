/** Secrets that are known by their own shape, wherever they stand. Each pattern starts at a word's start. */
export const TOKEN_SHAPES: Record<string, RegExp> = {
  'aws-key': /(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b/,
  'github-token': /gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{30,}/,
  'gaffer-credential': /gaffer_(?:token|window)_[0-9a-f]{64}/,
  'gitlab-token': /gl(?:pat|ptt|rt|dt|cbt|oas)-[\w.-]{20,}/,
  'anthropic-key': /sk-ant-[\w-]{20,}/,
  'api-key': /sk-(?:proj|svcacct|admin|or-v1)-[\w-]{20,}|sk-[A-Za-z0-9]{32,}|(?:xai-|gsk_|pplx-|r8_)[A-Za-z0-9]{32,}/,
  'stripe-key': /[sr]k_(?:live|test)_[A-Za-z0-9]{16,}|whsec_[A-Za-z0-9]{24,}/,
  'slack-token': /x(?:ox[abposre]|app)-\d[A-Za-z0-9-]{10,}/,
  webhook: /hooks\.slack\.com\/(?:services|workflows)\/[\w/]{20,}|discord(?:app)?\.com\/api\/webhooks\/[\w/-]{30,}/,
  'google-key': /AIza[\w-]{35}|ya29\.[\w.-]{30,}|GOCSPX-[\w-]{20,}/,
  'registry-token': /npm_[A-Za-z0-9]{36,}|pypi-AgE[\w-]{40,}|rubygems_[a-f0-9]{48}|dckr_pat_[\w-]{20,}/,
  'huggingface-token': /hf_[A-Za-z0-9]{30,}/,
  'sendgrid-key': /SG\.[\w-]{20,24}\.[\w-]{40,}/,
  'service-token':
    /(?:shp(?:at|ca|pa|ss)_|lin_api_|do[opr]_v1_|sbp_|ntn_|nfp_|vck_|glsa_|hv[sb]\.)[A-Za-z0-9][\w-]{29,}/,
  '1password-token': /ops_ey[\w+/=-]{80,}/,
  'age-key': /AGE-SECRET-KEY-1[A-Z0-9]{50,}/,
  jwt: /eyJ[\w-]{8,}\.eyJ[\w-]{4,}\.[\w-]*/,
}

/** The end of a name whose value is a secret: `DB_PASSWORD`, `apiKey`, `--client-secret`, `X-Auth-Token`. */
export const SECRET_NAME =
  /(?:pass(?:word|wd|phrase)|secret|token|credentials?|(?:api|access|private|secret|signing|encryption|license|master|account|auth|app|service|role)[_-]?key(?:[_-]?(?:base|data))?|[_-](?:pass|pwd|pat|auth))/i
