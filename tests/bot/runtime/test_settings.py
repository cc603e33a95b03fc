import os
import re
import select
import stat
from contextlib import suppress
from pathlib import Path

import pytest

from bot import __version__
from bot.runtime.envfile import BadSettings, save_setting
from bot.runtime.network import proxy_for
from bot.runtime.settings import Settings, load_settings
from tests.support.command import FANTAN, NOWHERE, fantan
from tests.support.in_process import call_main
from tests.support.paths import ROOT

EXAMPLE = ROOT / ".env.example"


def token_in(data):
    Path(".env").write_bytes(data)
    return load_settings().discord_token.get_secret_value()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_env_is_read_in_any_editors_encoding(encoding, ending):
    assert token_in(ending.join(["# café", "SHARD_COUNT=", "DISCORD_TOKEN=a.b-c", ""]).encode(encoding)) == "a.b-c"


@pytest.mark.parametrize(
    "line",
    [
        "DISCORD_TOKEN =  a.b-c  ",
        "DISCORD_TOKEN=Bot a.b-c",
        'DISCORD_TOKEN=" bot a.b -c "',
        "export DISCORD_TOKEN='a.b-c' # mine",
        "set discord_token=a.b-c",
        '$env:DISCORD_TOKEN = "a.b-c"',
        '"DISCORD_TOKEN=a.b-c" ',
        "DISCORD_TOKEN=“a.b-c”\u200b",
        "DISCORD_TOKEN=a.b-c\nDISCORD_TOKEN=\nDATABASE_URL= # none",
    ],
)
def test_the_token_is_read_however_it_was_pasted(line):
    assert token_in(line.encode()) == "a.b-c"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
def test_a_path_in_any_script_is_read_as_it_was_written(encoding):
    Path(".env").write_text("DATABASE_URL=sqlite:///山田太郎/fantan.db\r\n", encoding)
    assert load_settings().database_url.database == str(Path("山田太郎/fantan.db").resolve())


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("utf-8", "DATABASE_URL=sqlite:///山田太郎/fantan.db".encode("shift_jis")),
        ("utf-8", "CONTACT=café".encode("cp1252")),
        ("utf-8", "DISCORD_TOKEN=s3cret\r\n".encode("utf-16-le")),
        ("utf-8", "DISCORD_TOKEN=s3cret\r\n".encode("utf-16")),
        ("utf-16", b"DISCORD_TOKEN=s3cret\r\n"),
        ("utf-16", b"DISCORD_TOKEN=s3cret\n"),
    ],
)
def test_a_line_in_another_encoding_is_named_and_never_guessed_at(first, second):
    Path(".env").write_bytes("LOG_LEVEL=INFO\r\n".encode(first) + second)
    with pytest.raises(BadSettings, match="Line 2 of") as raised:
        load_settings()
    assert "s3cret" not in str(raised.value)


def test_another_programs_setting_may_be_in_any_encoding_and_survives_the_saving_of_a_token():
    Path(".env").write_bytes(other := "OWNER=José".encode("cp1252"))
    save_setting(Path(".env"), "DISCORD_TOKEN", "a.b-c")
    assert load_settings().discord_token.get_secret_value() == "a.b-c"
    assert Path(".env").read_bytes().splitlines()[0] == other


def test_the_environment_wins_unless_it_is_blank_and_paths_keep_their_backslashes(monkeypatch):
    Path(".env").write_text('DISCORD_TOKEN=file\nSHARD_COUNT=4\nSHARD_IDS=0, 2-3\nDATABASE_URL="sqlite:///a\\new$x.db"')
    monkeypatch.setenv("DISCORD_TOKEN", "environment")
    monkeypatch.setenv("SHARD_COUNT", " ")
    settings = load_settings()
    assert settings.discord_token.get_secret_value() == "environment"
    assert settings.shards == (4, (0, 2, 3))
    assert settings.database_url.database.endswith("a\\new$x.db")
    assert "environment" not in repr(settings)


def test_the_example_names_every_setting_and_loads_as_it_is():
    assert set(re.findall(r"^#? ?([A-Z_]+)=", EXAMPLE.read_text(), re.M)) == {
        name.upper() for name in Settings.model_fields
    }
    Path(".env").write_text(EXAMPLE.read_text())
    assert load_settings().database_url.database == str(Path("fantan.db").resolve())


@pytest.mark.parametrize(
    ("line", "mend"),
    [
        ("SHARD_COUNT=two", "SHARD_COUNT must be a whole number"),
        ("SHARD_IDS=1", "SHARD_IDS needs SHARD_COUNT"),
        ("SHARD_COUNT=2\nSHARD_IDS=2", "less than SHARD_COUNT"),
        ("SHARD_IDS=first", "such as 0,1"),
        ("DATABASE_URL=mysql://ann:s3cret@host/db", "DATABASE_URL is neither"),
        ("DATABASE_URL=s3cret", "DATABASE_URL is not a database address"),
        ("DATABASE_URL=sqlite://s3cret.db", "three slashes"),
        ("DISCORD_API_URL=s3cret.example", "DISCORD_API_URL must be an address"),
        ("DISCORD_GATEWAY_URL=http://x", "begins with ws://"),
        ("DISCORD_TOKEN=<s3cret>", "DISCORD_TOKEN has characters"),
        ("HEALTH_PORT=70000", "HEALTH_PORT must be a port"),
        (f"CONTACT={'s3cret' * 34}", "CONTACT must be at most 200"),
        ("BACKUP_DAYS=31", "BACKUP_DAYS must be a whole number from 0 to 30"),
        ("BACKUP_DIR=.env", "BACKUP_DIR must name a folder"),
        ("FORGET_AFTER_DAYS=0", "FORGET_AFTER_DAYS must be a whole number of days from 1 up"),
        ("EXPERT=s3cret", "EXPERT must be on or off"),
        ("HTTPS_PROXY=socks5://ann:s3cret@proxy", "HTTPS_PROXY must be an address that begins with http://"),
        ("DATABSE_URL=sqlite:///s3cret.db", "Rename it to DATABASE_URL"),
        ("# mine\ns3cret", "Line 2"),
    ],
)
def test_a_wrong_setting_is_named_with_its_mend_and_never_quoted(line, mend):
    Path(".env").write_text(line)
    with pytest.raises(BadSettings, match=mend) as raised:
        load_settings()
    assert "s3cret" not in str(raised.value)


def test_a_contact_and_a_time_to_forget_are_off_until_given():
    assert load_settings().contact is None
    assert load_settings().forget_after_days == 180
    Path(".env").write_text("FORGET_AFTER_DAYS=Never")
    assert load_settings().forget_after_days is None
    Path(".env").write_text('CONTACT="Ask Ann in #help"\nFORGET_AFTER_DAYS=30')
    assert load_settings().contact == "Ask Ann in #help"
    assert load_settings().forget_after_days == 30


def test_a_proxy_is_read_as_convention_has_it_and_other_programs_settings_are_left_alone(monkeypatch):
    Path(".env").write_text("HTTP_PROXY=http://other\nCONTRACT=1\nEXPERT=Off")
    assert load_settings().https_proxy is None
    assert load_settings().expert is False
    monkeypatch.setenv("https_proxy", "ann:s3cret@proxy:3128")
    monkeypatch.setenv("no_proxy", "localhost,.example.org")
    settings = load_settings()
    assert proxy_for("wss://gateway.example.com", settings) == "http://ann:s3cret@proxy:3128"
    assert proxy_for("https://api.example.org/api", settings) is None
    assert "s3cret" not in repr(settings)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    "contact", ["管理者に連絡してください", "Ask Ann in #help, or Bob#1", "“Ann”, l’hôte", "'Ann' or 'Bob'"]
)
def test_a_contact_is_kept_whole(encoding, contact):
    Path(".env").write_text(f"CONTACT={contact}\r\nLOG_LEVEL=debug # for now\r\n", encoding)
    settings = load_settings()
    assert settings.contact == contact
    assert settings.log_level == "DEBUG"


@pytest.mark.parametrize("quote", "\"'")
def test_quotes_that_docker_passes_on_are_no_part_of_a_value(monkeypatch, quote):
    for name, value in {"EXPERT": "off", "DATABASE_URL": "sqlite:///a.db", "CONTACT": "Ann", "SHARD_COUNT": ""}.items():
        monkeypatch.setenv(name, f"{quote}{value}{quote}")
    settings = load_settings()
    assert (settings.expert, settings.contact, settings.shard_count) == (False, "Ann", None)
    assert settings.database_url.database == str(Path("a.db").resolve())
    monkeypatch.setenv("CONTACT", contact := f"{quote}Ann{quote} or {quote}Bob{quote}")
    assert load_settings().contact == contact


def test_exit_statuses():
    assert fantan("--version").stdout == f"fantan {__version__}\n"
    assert fantan("shuffle").returncode == 2
    assert call_main(SHARD_COUNT="0").returncode == 78
    assert call_main("check", "--offline", DISCORD_TOKEN="a.b-c").returncode == 0
    unreachable = call_main("check", DISCORD_TOKEN="a.b-c")
    assert unreachable.returncode == 1
    assert "cannot be reached" in unreachable.stderr


@pytest.mark.slow
def test_a_path_that_the_console_cannot_show_is_escaped():
    done = fantan(
        "check", "--offline", DISCORD_TOKEN="a.b-c", DATABASE_URL="sqlite:///café.db", PYTHONIOENCODING="ascii"
    )
    assert done.returncode == 0
    assert "caf\\xe9.db" in done.stdout


def test_without_a_token_or_a_terminal_the_setting_is_named():
    Path(".env.txt").write_text("DISCORD_TOKEN=a.b-c")
    done = call_main()
    assert done.returncode == 78
    assert "DISCORD_TOKEN is not set" in done.stderr
    assert "rename it to .env" in done.stderr


@pytest.fixture
def terminal():
    """A function that runs `fantan` at a terminal, types at its token prompt, and returns the output and status."""
    pty = pytest.importorskip("pty")

    def run(typed):
        child, screen = pty.fork()
        if not child:
            os.execve(FANTAN, [FANTAN], os.environ | NOWHERE)
        seen = ""
        with suppress(OSError):  # Linux ends a terminal's output with an error
            while select.select([screen], [], [], 60)[0] and (more := os.read(screen, 4096).decode()):
                seen += more
                if typed and "Paste the token" in seen:
                    typed = typed[os.write(screen, typed) :]
        return seen, os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])

    return run


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.slow
def test_at_a_terminal_the_token_is_asked_for_and_saved_for_its_owner_alone(terminal):
    Path(".env").write_text("DISCORD_TOKEN=\nLOG_LEVEL=WARNING\n")
    seen, _ = terminal(b" Bot a.b-c \n")
    assert "fantan demo" in seen
    assert "cannot be reached" in seen
    assert "a.b-c" not in seen
    assert Path(".env").read_text() == "LOG_LEVEL=WARNING\nDISCORD_TOKEN=a.b-c\n"
    assert stat.S_IMODE(Path(".env").stat().st_mode) == 0o600


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.slow
def test_enter_at_the_token_prompt_is_no_error(terminal):
    seen, status = terminal(b"\n")
    assert status == 0
    assert "make demo" in seen.splitlines()[-1]
    assert not Path(".env").exists()


def test_check_warns_of_a_port_that_is_no_number():
    assert "Warning: PORT=abc is not" in call_main("check", "--offline", DISCORD_TOKEN="a.b-c", PORT="abc").stdout
