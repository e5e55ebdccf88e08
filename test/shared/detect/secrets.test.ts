import { describe, expect, it } from "vitest";
import { createDetector } from "../../../shared/detect/detector.ts";
import { expandSample } from "../../../shared/detect/samples.ts";

const detector = createDetector();

/** The text with each secret that was found between « and », as the cases are written. */
function marked(text) {
  const secrets = detector.scan(text).filter((finding) => finding.type === "secret");
  return secrets.reduceRight(
    (t, { start, end }) => `${t.slice(0, start)}«${t.slice(start, end)}»${t.slice(end)}`,
    text,
  );
}

function expectMarks(template, seed = 1) {
  const { text, spans } = expandSample(template, seed);
  const expected = spans.reduceRight(
    (t, { start, end }) => `${t.slice(0, start)}«${t.slice(start, end)}»${t.slice(end)}`,
    text,
  );
  expect.soft(marked(text)).toBe(expected);
}

const lines = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => line.replaceAll("⏎", "\n"));

describe("a key of a certain format", () => {
  const keys = [
    "ghp_{{A-Za-z0-9:36}}",
    "ghp_{{A-Za-z0-9:300}}",
    "AKIA{{A-Z2-7:16}}",
    "sk-{{A-Za-z0-9:48}}",
    "sk-proj-{{A-Za-z0-9_-:120}}A",
    "sk_live_{{A-Za-z0-9:24}}",
    "AIza{{A-Za-z0-9:35}}",
    "xoxb-{{0-9:12}}-{{0-9:12}}-{{A-Za-z0-9:24}}",
    "glpat-{{A-Za-z0-9:20}}",
    "hf_{{A-Za-z:34}}",
    "eyJ{{A-Za-z0-9:33}}.eyJ{{A-Za-z0-9:60}}.{{A-Za-z0-9:43}}",
  ];
  const carriers = lines(String.raw`
KEY
Use KEY.
密钥是KEY请保密
one\nKEY\ntwo
CI_TOKEN=KEY⏎PORT=80
token: KEY # rotated
{"a":"KEY","b":1}
"{\"token\":\"KEY\"}"
<value>KEY</value>
https://api.example/v1?access_token=KEY&page=2
https://api.example/KEY/items
curl -H 'Authorization: Bearer KEY' https://api.example
| prod | KEY |
7,KEY,active
**KEY**
(KEY)
client = Client('KEY')`);

  it.each(carriers)("is found whole in %s", (carrier) => {
    for (const [seed, key] of keys.entries()) expectMarks(carrier.replace("KEY", `«${key}»`), seed);
  });

  it.each(keys)("is never taken for words: %s", (key) => {
    for (let seed = 0; seed < 200; seed++) expectMarks(`«${key}»`, seed);
  });

  it("keeps its own rule under a generic name", () => {
    const { text } = expandSample('password = "AKIA{{A-Z2-7:16}}"');
    expect(detector.scan(text)).toMatchObject([{ rule: "aws-access-key" }]);
  });
});

describe("a password", () => {
  const passwords = [
    "hunter2!",
    "Tr0ub4dor&3",
    "P@ssw0rd",
    "password123",
    "482913",
    "{{A-Za-z0-9:20}}",
    "k9#Lm$2x^Q",
    "s3cr3t-pa55",
    "Winter.2031",
  ];
  const carriers = lines(String.raw`
DB_PASSWORD=PW⏎DB_PORT=5432
export SMTP_PASS="PW"
db:⏎  password: PW⏎  port: 5432
password = PW
spring.datasource.password=PW
{"user":"ana","password":"PW"}
{\"password\": \"PW\"}
'passwd' => 'PW',
dbPassword := "PW"
connect(host, password='PW')
<Password>PW</Password>
<db user="ana" password="PW"/>
login --password PW --verbose
login --password=PW
mysql -h db -u root -pPW shop
docker run -e POSTGRES_PASSWORD=PW postgres
ALTER ROLE ana WITH PASSWORD 'PW';
user=ana password=PW status=ok
- **Password**: PW
Hi, my password is PW and I cannot log in.
I changed the password to PW yesterday.
数据库密码是PW，不要外传
密码：PW`);

  it.each(carriers)("is found whole in %s", (carrier) => {
    for (const password of passwords) expectMarks(carrier.replace("PW", () => `«${password}»`));
  });
});

it.each(
  lines(`
password: "«correct horse battery staple»"
password = "«SuperSecretPassword»"
JWT_SECRET=«supersecret»
spring.datasource.password=«Winter.Garden»
my passphrase is «correct horse battery staple»
Your recovery codes:⏎⏎«a8f3k-29dj1⏎77c01-b3e9f»⏎⏎Keep these somewhere safe.
Backup codes: «4821-9931, 7720-1184» download everything
mysqli_connect("db.acme.io", "app", "«Tide!4471x»", "shop");
«Tulp!2291» ist mein Passwort
«Tulp!2291» es mi contraseña
«Tulp!2291» это мой пароль
SECRET_KEY = '«{{a-z0-9!@#%^&*:50}}»'
secret: '«keyboard cat»'
POSTGRES_PASSWORD: «postgres»
old_password=«tide1»&new_password=«tide2»
if (password === "«letmein»") {
x-api-key: «{{0-9a-f:8}}-{{0-9a-f:4}}-{{0-9a-f:4}}-{{0-9a-f:12}}»
API key: «{{A-Za-z0-9:32}}»
api_key = "«abc123def456»"
client_secret=«{{A-Za-z0-9:32}}»&grant_type=code
//registry.example/:_authToken=«{{A-Za-z0-9:36}}»
"auth": "«YW5h{{A-Za-z0-9:28}}»"
Authorization: Basic «YW5hOnRpZGU=»
Here is my token: «{{A-Za-z0-9:24}}»
Pay, then open postgres://ana:«tide-4471»@db.corvid.example/app.
DATABASE_URL=mysql://root:«Xk#9?z»@10.0.0.5:3306/shop
amqps://svc:«p%40ss1»@mq.example
password: «correct horse battery staple»⏎port: 1
password: «sunflower» # production
password=«Pässwört9»
password: "«My Password 2031»"
password: «Md123456»
password: «1985-03-14»
<db user="ana" pass="«sunflower»"/>
user: ana⏎pw: "«Palau»"
INVALID_PASSWORD = "«Tide4471pool»"
JWT_SECRET = "«acme-jwt-secret»"
The password is «swordfish».
API_KEY_OPENAI=«{{A-Za-z0-9:32}}»
aesKey := []byte("«{{A-Za-z0-9:32}}»")
SECRET_KEY = '«my-super-secret-key»'
htpasswd -b users ana «tide4471»
| password | «Tide4471» |
postgres://admin:«secret»@db.corvid.example/app
the password is «capital A, lowercase b c, then 123»
My password is «sunflower followed by 42 and an exclamation mark».
the password is «h-u-n-t-e-r-2»
密码是«大写的A，小写的b和c，然后是一二三»。`),
)("finds %s", (template) => expectMarks(template));

it.each([
  "Seit 2019 ist mein Passwort gleich",
  "The password is twelve chars long.",
  "My password is stored inside Bitwarden.",
  "password=Defaults.Password",
  'new mysqli($servername, "username", "password", "db");',
])("takes no password from %s", (template) => expectMarks(template));

it.each(
  lines(`
const password = form.get("pw"); interface Opts { apiKey: string }
function derive(password: Uint8Array, salt: Uint8Array) {
PrivateKey: testRSA2048PrivateKey,
#define CKA_TOKEN 0x00000001UL
this._password=null,this._host=""
password: name of the account owner
The password is important. The password is mandatory.
USER_PASSWD = "%s:%s" % (user, pw)
password = os.environ["DB_PASSWORD"]
password = os.getenv('PW', '')
self.password = password
connect(user=user, password=pw)
{ password: hashedPassword, token: user.token2 }
password: z.string().min(8),
password: Optional[str] = None
def login(password: str, token: bytes):
token = base64.b64encode(raw.encode())
secret = secrets.token_hex(32)
password: \${{ secrets.DB_PASSWORD }}
password: "{{ vault_db_password }}"
password: !Ref DbPassword
PASSWORD=$(cat /run/secrets/db)
PASSWORD=%DB_PASSWORD%
PASSWORD_FILE=/run/secrets/db
log("password: " + password + " set")
OPENAI_API_KEY=sk-your-api-key-here
OPENAI_API_KEY=sk-proj-{{x:40}}
api_key: <token>
password: ********
password = "changeme"
max_tokens: 4096, total_tokens=128000
{"nextPageToken": "{{A-Za-z0-9:40}}"}
eos_token = "<|endoftext|>"
password: [SECRET_k3f9x2ab]
DB_PASSWORD=[SECRET_k3f9x2ab]
my password is [SECRET_k3f9x2ab].
password = "[EMAIL]"
token=[AWS_ACCESS_KEY_REDACTED]
postgres://ana:[SECRET_k3f9x2ab]@db/app
Authorization: Bearer [GITHUB_TOKEN_REDACTED]
<risk-assessment-summary> task-management-dashboard-component
from hub import hf_hub_download_with_retries_and_progress
npm_config_registry npm_package_devDependencies_typescript
class="sk-fading-circle-container-large"
commit {{0-9a-f:40}} id {{0-9a-f:32}}
"integrity": "sha512-{{A-Za-z0-9+/:86}}=="
I forgot my password. The password is too short.
Your password is at least 8 characters, and the token is valid for 3600 seconds.
Password: must contain one digit
The password is one of the two factors.
The secret is out; the key is practice.
tests pass: 1234, fail: 0
{"pass: 2031-04-09T08:15:00", "pass: +2.5", "pass: -03:30"}
Sprintf("PASS: %s(%d)", name, took)
'PT' => 'Portugal',⏎'PW' => 'Palau',
INVALID_PASSWORD = '28P01'
OLD_PASSWORD: "oldPassword", SHOP_SECRET = "shop.secret"
#define curve448_private_key tide_curve448_private_key
<step pass="cleanup">
privateKey = (RSA2048Key)pair;
apiKey = KEYS_BY_V2.get(id);
master_secret: [0u8; 32],
password => $ENV{SHOP_PASS},
password=%(ENV_SHOP_PASS)s
db1_password: @DB1_PASSWORD
redis://[[user]:[password]]@localhost:6379
shopTestEC384PublicKey  crypto.PublicKey⏎shopTestEC384PrivateKey crypto.PrivateKey
pwd = lines.strip().splitlines()[-1]
{ "password.", "Lösenord: " },
Auth: 10.4.0.7:2274->10.4.0.9:993
mkdir -p build/out2 && ssh -p 2222 box
密码是什么？请重置密码。密码长度为12。
密码使用SHA256加密，密码是一个八位数`),
)("leaves %s", (template) => expectMarks(template));
