import fc from 'fast-check'
import { expect, it } from 'vitest'
import { findSecrets } from './find.ts'
import { maskDeep, maskSecrets } from './mask.ts'

/** Made here, so that no scanner takes this file for a leak. */
const filler = (length) => 'aB3xY7'.repeat(length).slice(0, length)
const SECRET = filler(18)
const TOKENS = {
  'aws-key': `AKIA${filler(16).toUpperCase()}`,
  'github-token': `ghp_${filler(36)}`,
  'gitlab-token': `glpat-${filler(20)}`,
  'anthropic-key': `sk-ant-api03-${filler(90)}`,
  'api-key': `sk-proj-${filler(48)}`,
  'stripe-key': `sk_live_${filler(24)}`,
  'slack-token': `xoxb-1234-${filler(24)}`,
  'google-key': `AIza${filler(35)}`,
  'registry-token': `npm_${filler(36)}`,
  jwt: `eyJ${filler(20)}.eyJ${filler(30)}.${filler(40)}`,
}

it.each([
  'TOKEN=§ deploy',
  'export DB_PASSWORD="§"',
  "PGPASSWORD='§' psql",
  'STRIPE_KEY=§',
  'USER=me PASS=§ deploy',
  'P=§; mysql -p$P',
  'echo § | docker login -u me --password-stdin',
  "printf '§' | sudo -S true",
  'echo -n "§" | gh auth login --with-token',
  'AWS_SECRET_ACCESS_KEY=§ aws s3 ls',
  'tool --password § --verbose',
  'tool --client-secret=§',
  'tool --api-key "§"',
  'curl -H "Authorization: Bearer §" localhost',
  "curl -H 'authorization: Basic §'",
  'curl -H "X-Api-Key: §"',
  "curl -H 'X-Auth-Token: §'",
  'curl -s -u admin:§ localhost',
  'curl "localhost/?access_token=§&page=2"',
  'curl -d "{\\"password\\": \\"§\\"}"',
  'psql postgres://app:§@db/main',
  'redis://:§@cache',
  'mysql -u root -p§ shop',
  'docker login -u me -p § registry',
  'aws configure set aws_secret_access_key §',
  'npm config set //registry/:_authToken §',
  "ALTER USER app PASSWORD '§'",
  '{"api_key": "§", "name": "x"}',
  'db:\n  password: §\n  port: 1',
  "const apiKey = '§'",
  "os.environ['API_TOKEN'] = '§'",
])('masks the secret in %j and nothing else', (form) => {
  expect(maskSecrets(form.replace('§', SECRET)).replace(/\[masked [\w-]+\]/, '§')).toBe(form)
})

it.each([
  'git log --oneline 4f2a9c1e8b7d6a5f4e3d2c1b0a9f8e7d6c5b4a39',
  'TOKEN=$GITHUB_TOKEN gh api user',
  'TOKEN="${CI_TOKEN}" PASSWORD=$(pass show db) run',
  'curl -H "Authorization: Bearer $TOKEN" http://localhost:3000/a@b',
  'docker login --password-stdin registry',
  'echo $TOKEN | docker login --password-stdin',
  'echo done | sudo tee -a log',
  'BYPASS=1 DIR=build run $DIR',
  'mkdir -p secrets && cat tokens.ts',
  'git clone ssh://git@example.com:22/a.git',
  'if (token === other) password = readPassword()',
  'interface User { password: string }',
  'llm --max-tokens 500 max_tokens=500',
  'grep -rn "password:" src',
  'task-0123456789abcdef0123456789abcdef01',
])('leaves %j alone', (text) => {
  expect(maskSecrets(text)).toBe(text)
})

it('masks a private key, also one that was cut short', () => {
  const [begin, end] = ['BEGIN', 'END'].map((word) => `-----${word} RSA PRIVATE KEY-----`)
  expect(maskSecrets(`echo '${begin}\n${filler(64)}\n${end}' > k`)).toBe("echo '[masked private-key]' > k")
  expect(maskSecrets(`${begin}\\n${filler(64)}`)).toBe('[masked private-key]')
})

it('finds a token wherever it stands, and masking twice changes nothing', () => {
  const gap = fc.constantFrom(' ', '\n', '"', '=', ':', '/')
  fc.assert(
    fc.property(
      fc.string(),
      gap,
      fc.constantFrom(...Object.values(TOKENS)),
      fc.string(),
      (before, space, token, after) => {
        const masked = maskSecrets(`${before}${space}${token} ${after}`)
        expect(masked).not.toContain(token.slice(-12))
        expect(maskSecrets(masked)).toBe(masked)
      },
    ),
    { seed: 5, numRuns: 500 },
  )
  for (const [kind, token] of Object.entries(TOKENS)) {
    expect(findSecrets(`x ${token}`)).toEqual([{ kind, start: 2, end: 2 + token.length }])
  }
})

it('masks JSON by its text, its keys and its options', () => {
  const json = { env: { apiKey: 'a', tokens: 3 }, argv: ['x', '--password', 'b', 'c', 'TOKEN=d'], ok: null }
  expect(maskDeep(json)).toEqual({
    env: { apiKey: '[masked password]', tokens: 3 },
    argv: ['x', '--password', '[masked password]', 'c', 'TOKEN=[masked password]'],
    ok: null,
  })
})

it('takes linear time over many variables', () => {
  const text = Array.from({ length: 20_000 }, (_, at) => `V${at}=$V${at + 1}; echo a; run --token $V${at}`).join('\n')
  const started = performance.now()
  expect(maskSecrets(text)).toBe(text)
  expect(performance.now() - started).toBeLessThan(3000)
})
