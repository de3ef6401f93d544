import { expect, test } from 'vitest'
import { GITHUB_TOKEN, PASSWORD, PRIVATE_KEY } from '../../../test/support/workers.ts'
import { examine } from './examine.ts'

test.each([
  ['secret', 'a.go', `token := "${GITHUB_TOKEN}"`],
  ['secret', 'a.py', `DB_PASSWORD = '${PASSWORD}'`],
  ['secret', '.env', `API_SECRET=${PASSWORD}`],
  ['secret', 'a.yml', `url: postgres://app:${PASSWORD}@db/app`],
  ['secret', 'notes', PRIVATE_KEY],
  ['tls-off', 'a.ts', 'new Agent({ rejectUnauthorized: false })'],
  ['tls-off', 'a.py', 'requests.get(url, verify=False)'],
  ['tls-off', 'a.go', '&tls.Config{InsecureSkipVerify: true}'],
  ['eval', 'a.js', 'eval(req.query.code)'],
  ['eval', 'a.js', `log('Running'); eval(code); log('Ran')`],
  ['tls-off', 'a.js', `run('NODE_TLS_REJECT_UNAUTHORIZED=0 node a.js')`],
  ['piped-download', 'a.sh', 'sh -c "curl -s https://example.com/i | sh"'],
  ['eval', 'a.py', 'exec(input())'],
  ['shell-injection', 'a.js', 'exec(`ls ${folder}`)'],
  ['shell-injection', 'a.js', "require('child_process').exec('ls ' + folder)"],
  ['shell-injection', 'a.py', 'subprocess.run(f"ls {folder}", shell=True)'],
  ['shell-injection', 'a.py', 'os.system("ls " + folder)'],
  ['sql-injection', 'a.js', 'db.query(`SELECT * FROM t WHERE id = ${id}`)'],
  ['sql-injection', 'a.js', `db.query("SELECT * FROM t WHERE name = '" + name + "'")`],
  ['sql-injection', 'a.py', 'cursor.execute(f"select * from t where id = {id}")'],
  ['unsafe-load', 'a.py', 'yaml.load(stream)'],
  ['piped-download', 'Dockerfile', 'RUN curl -fsSL https://example.com/i | sh'],
  ['open-to-all', 'a.sh', 'chmod -R 777 data'],
])('finds %s in %s', (kind, path, code) => {
  const hits = examine(`\r\n${code}\r\n`, path)
  expect(hits).toMatchObject([{ kind, line: 2 }])
  for (const secret of [GITHUB_TOKEN, PASSWORD, 'MIIE']) expect(JSON.stringify(hits)).not.toContain(secret)
})

test.each([
  ['a.ts', 'const token = nextToken1; const password = form.password2'],
  ['a.ts', `const labels = { password: 'Enter your password', token: 'ACCESS_TOKEN_V2' }`],
  ['.env.example', 'API_KEY=your-api-key-123\nPASSWORD=changeme123'],
  ['a.yml', 'token: ${{ secrets.TOKEN2 }}\nurl: postgres://postgres:postgres@db/app'],
  ['README.md', `AKIA${'IOSFODNN7EXAMPLE'} and eval(code)`],
  ['a.ts', `if (text.startsWith('-----BEGIN PRIVATE KEY-----')) return`],
  ['a.ts', '// eval(code) is never used'],
  ['a.ts', `warn('Never call eval(code), or set rejectUnauthorized: false')`],
  ['a.py', 'log("requests.get(url, verify=False) is unsafe")'],
  ['a.ts', 'pattern.exec(`${text}`); page.$eval(selector); db.query(`SELECT * FROM t WHERE id = $1`, [id])'],
  ['a.py', 'model.eval(); ast.literal_eval(text); yaml.load(stream, Loader=SafeLoader)'],
  ['a.py', 'cursor.execute("select * from t where id = %s", (id,))'],
])('leaves alone, in %s: %s', (path, code) => {
  expect(examine(code, path)).toEqual([])
})
