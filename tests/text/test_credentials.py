"""Each kind of credential is masked whole, and what only stands near a secret-like name is left alone."""

import base64
import json
import random
import textwrap

import pytest

from six6_bot.text.redact import mask_secrets, redact
from tests.text.test_random_words import HEX, drawn

HEADER = "-----BEGIN RSA " + "PRIVATE KEY-----"
FOOTER = "-----END RSA " + "PRIVATE KEY-----"
KEY_LINES = textwrap.wrap(base64.b64encode(random.Random(1).randbytes(600)).decode(), 64)

SURE = [
    ("redis://{}@cache:6379/0", ":plainword"),
    ("postgres://{}@db.example.org/app", "app:p@ss#w/rd?1"),
    ("amqp://{}@queue", "guest:a@b@c"),
    ("mysql://{}@10.0.0.4:3306/shop", 'root:(it\'s)%20"odd"'),
    ("smtp://{}@mail.example.org:587", "ann@example.org:letmein"),
    ("mongodb://{}@one:27017,two:27017/db", "me:12345678/x"),
    ("https://{}@registry.example.org/@scope/name@1.2", "ci:letmein"),
    ('{{"url":"redis://{}@cache","mail":"ann@example.org"}}', ":letmein"),
    ("connect password={} failed", "Tr0ub#4dor@x"),
    ("Server=db;Password={};Database=shop", "Xy7!kq(2"),
    ("SECRET_KEY_BASE={}", HEX),
    ('"clientSecret": "{}",', HEX[:32]),
    ('{{\\"api_key\\":\\"{}\\"}}', HEX[:32]),
    ("deploy --token {} --force", HEX[:20]),
    ("<password>{}</password>", "hunter2hunter2"),
    ("https://example.org/a?access_token={}&page=2", HEX[:30]),
    ("> Authorization: token {}", HEX[:40]),
    ("curl -H 'authorization: Basic {}' host", "dXNlcjpwYXNz"),
    ('{{"Authorization": "{}"}}', HEX[:24]),
    ("PRIVATE-TOKEN: {}", HEX[:20]),
    ("with Bearer {}.", HEX[:32]),
    ("**Password:** {}", "Xy7kq2Lm9z"),
    ("- **api_key**: {}", HEX[:20]),
    ("**Authorization:** token {}", HEX[:40]),
    ("password:\u00a0{}", "Xy7kq2Lm9z"),
    ("password: “{}” fails", "Xy7kq2Lm9z"),
    ("password={} fails", "Xy7kä2L£9zqq"),
    ("password={}不对", "Xy7kq2Lm9z"),
    ('{{"log": "refused\\n{}"}}', "AKIA" + "ABCDEFGH12345678"),
    ("https://example.org/?next=%2Fa%3Ft%3D{}", "ghp_" + HEX[:36]),
    ("I used _{}", "ghp_" + HEX[:36]),
    ("| Password | {} |", "hunter2xyz"),
    ("Try |Host|db1|**Password (admin):**|`{}`| first", "hunter2xyz"),
    ("| User | API key |\r\n|:--|--:|\r\n| ann | {} |\r\n| bob | none |", HEX[:20]),
    ("> Password | Host\n> --- | ---\n> {} | staging2db\n\n| staging2db | a |", "hunter2xyz"),
    ("| Setting | Staging |\n|---|---|\n| password | {} |", "hunter2xyz"),
    ("<tr><td>Password</td><td>{}</td></tr>", "hunter2xyz"),
    ("<tr>\n  <th>API key</th>\n  <td><code>{}</code></td>\n</tr>", HEX[:20]),
    ("Log in with <b>Password:</b> {} and wait", "hunter2xyz"),
    ("password: <code>{}</code>", "hunter2xyz"),
    ("Setting | Value\n-|-\ntoken | {}", HEX[:20]),
]
LIKELY = [
    ("DB_PASS={}", "swordfish"),
    ("  POSTGRES_PASSWORD: {}\nnext", "swordfish"),
    ('"password": "{}"', "open sesame"),
    ("password: {}", "correcthorsebattery"),
    ("password: {} was refused", "s3cr3t"),
    ("password={}", "(abc12345"),
    ("ENCRYPTION_KEY={} STRIPE_KEY={}", HEX[:16]),
    ("my password is {}, and it fails", "hunter22"),
    ("machine host login ann password {}", "hunter22"),
    ("https://{}@github.com/a/b", HEX[:40]),
    ("https://store.example.org/f?sv=2&sig={}&se=3", HEX[:30]),
    ("Cookie: {}", f"session={HEX[:16]}; theme=dark"),
    ("curl -u {} host", "ann:hunter22"),
    ("see {} here", drawn(44)),
    ("| POSTGRES_PASSWORD | {} |", "swordfish"),
    ("| Variable | Value |\n|---|---|\n| POSTGRES_PASSWORD | {} |", "swordfish"),
]


@pytest.mark.parametrize(("around", "secret"), SURE)
def test_a_sure_secret_is_masked_in_anybodys_text(around, secret):
    masked = around.format("[redacted]")
    assert mask_secrets(around.format(secret)) == masked
    assert redact(around.format(secret)) == masked
    assert redact(masked) == masked


@pytest.mark.parametrize(("around", "secret"), LIKELY)
def test_a_likely_secret_is_masked_in_outside_text(around, secret):
    assert redact(around.format(secret, secret)) == around.format("[redacted]", "[redacted]")


@pytest.mark.parametrize(
    "text",
    [
        f"https://docs.example.org/document/d/{drawn(44)}/edit?usp=sharing",
        f"https://meet.example.org/j/123?pwd={drawn(32)}",
        "Set postgres://user:password@localhost/db",
        "The secret: 2027-roadmap-draft is not final",
        "The password is in-the-vault",
    ],
)
def test_nothing_is_guessed_in_a_writers_words(text):
    assert mask_secrets(text) == text


@pytest.mark.parametrize(
    "text",
    [
        "try a basic x86_64-unknown-linux-gnu build",
        "a basic Http2ConnectionHandler, or bearer authentication",
        "sk-learn-compatible-estimators and gsk_render_node_get_bounds",
        f"restored cache-key-{HEX[:32]} and CACHE_KEY={HEX[:32]}",
        "http://localhost:3000/@vite/client and http://localhost:8080?to=ann@example.org",
        f"docker://alpine:3.20@sha256:{HEX}",
        "git+ssh://git@example.org:owner/name.git@v1",
        "https://x-access-token:${GITHUB_TOKEN}@example.org/a and https://me:***@example.org",
        "connect(password=password, token=self.token, secret=None)",
        "password = getpass2(prompt)",
        'token = os.environ["TOKEN2"]',
        "def login(password: str, token: Token2 | None):",
        "if token == expected_value2: tokenizer=cl100k_base2 max_tokens=100000",
        "test auth::token::refreshes2x ... FAILED",
        "--- PASS: TestSha256Digest (0.00s)",
        "**PASS:** TestSha256Digest, and the **token**: generated anew",
        "src/token.rs:123:45 and tests/test_password.py:12: AssertionError",
        "SyntaxError: Unexpected token: '<'",
        "Invalid password: must have 8 characters",
        "Authorization: header is missing",
        "Authorization: Bearer YOUR_ACCESS_TOKEN",
        "token: ${{ secrets.TOKEN }} GITHUB_TOKEN: *** PASSWORD=$PASSWORD password=<your password>",
        "PASSWORD_FILE=/run/secrets/db1 PWD=/home/runner/work/app2 secret_name=prod2027db",
        '"jsonwebtoken": "^9.0.2"',
        "echo $password | base64 | sha256sum",
        "| Name | Password | Token count |\n|---|---|---|\n| ann | required | 128000k |\n| bob | `${PASSWORD}` | 3 |",
        "| Variable | Needed |\n|---|---|\n| `GITHUB_TOKEN` | Required |",
        "| Field | Type |\n|---|---|\n| password | `string` |\n| old_password | varchar255 |",
        "| Secret | Use |\n|---|---|\n| AWS_S3_BUCKET | Uploads |\n| `S3BUCKET_NAME` | Backups |",
        "<tr><td>GITHUB_TOKEN</td><td>Required</td><td>Password</td></tr><tr><td>staging2db</td></tr>",
        "The <code>password</code> argon2id hash is slow",
        "| PASS | TestSha256Digest |\n| Fix the password reset | a1b2c3d |",
        "docker run -u 1000:1000 --user node:node image",
        f"A file that starts with {HEADER} makes it segfault since {HEX[:40]}",
        f"{HEADER}\nmakes ParsePrivateKeyFromPem crash, but not with\n{FOOTER}",
    ],
)
def test_ordinary_text_and_code_stay(text):
    assert redact(text) == text


@pytest.mark.parametrize(
    "block",
    [
        "\n".join([HEADER, *KEY_LINES, FOOTER]),
        " ".join([HEADER, *KEY_LINES, FOOTER]),
        "\n".join([HEADER, *KEY_LINES[:3]]),
        "\r\n> ".join([HEADER, *KEY_LINES, FOOTER]),
        "\nweb-1 | 2026-03-02 10:00:00 INFO ".join([HEADER, *KEY_LINES, FOOTER]),
        "\n".join([HEADER, "Proc-Type: 4,ENCRYPTED", f"DEK-Info: AES-128-CBC,{HEX[:32]}", "", *KEY_LINES, FOOTER]),
        json.dumps("\n".join([HEADER, *KEY_LINES, FOOTER])).strip('"'),
    ],
    ids=["plain", "one line", "cut off", "quoted", "logged", "encrypted", "JSON"],
)
def test_a_key_block_is_masked_and_the_text_after_it_stays(block):
    assert mask_secrets(f"With {block}\nit crashes.") == "With [redacted]\nit crashes."


def test_a_password_in_a_table_reaches_no_file(bot, repo):
    number = repo.open("Crash at login", "| User | Password |\n|---|---|\n| ann | hunter2xyz |")
    repo.order("remember For staging: | Password | hunter3xyz |", number)
    bot.run()
    assert "| Password | [redacted] |" in bot.read("MEMORY.md")
    assert "hunter" not in bot.everything()
