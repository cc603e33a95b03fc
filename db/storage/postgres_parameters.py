"""The parameters of a PostgreSQL address, and libpq's environment variables, in the form that asyncpg takes.

Each one that concerns security is passed on, met by a stricter `sslmode`, or refused.
"""

import logging
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Final

from sqlalchemy import URL

log = logging.getLogger(__name__)

_TLS_FILES: Final = ("sslrootcert", "sslcert", "sslkey", "sslcrl")
TLS_PARAMETERS: Final = (
    *_TLS_FILES,
    "sslpassword",
    "sslnegotiation",
    "ssl_min_protocol_version",
    "ssl_max_protocol_version",
)
_LIBPQ_ROOTS: Final = "~/.postgresql/root.crt"
#: From the weakest to the strictest.
_SSL_MODES: Final = ("disable", "allow", "prefer", "require", "verify-ca", "verify-full")
#: Values of `sslmode` as other languages' drivers spell them.
_SSL_SYNONYMS: Final = {"true": "require", "1": "require", "no-verify": "require", "false": "disable", "0": "disable"}
_SESSION_KINDS: Final = ("any", "primary", "standby", "prefer-standby", "read-write", "read-only")


def _bare(name: str) -> str:
    """A name or a value without what drivers differ in, so that `channelBinding` is `channel_binding`."""
    return re.sub(r"[-_ ]", "", name.lower())


#: What asyncpg honours, by bare name. It reads the environment variables for these itself.
_PASSED_ON: Final = {
    _bare(name): name for name in (*TLS_PARAMETERS, "passfile", "target_session_attrs", "krbsrvname", "gsslib")
}
#: What asyncpg lacks: the values that can be met all the same, each with the `sslmode` that it needs, if any.
_MET: Final[dict[str, dict[str, str | None]]] = {
    # Channel binding keeps the password from an impostor. So does checking the server's certificate and name.
    "channelbinding": {"disable": None, "prefer": None, "require": "verify-full"},
    "requiressl": {"0": None, "false": None, "1": "require", "true": "require"},
    "sslaccept": {"acceptinvalidcerts": None, "strict": "verify-full"},
    "sslfactory": {
        "org.postgresql.ssl.nonvalidatingfactory": None,
        "org.postgresql.ssl.libpqfactory": None,
        "org.postgresql.ssl.defaultjavasslfactory": "verify-full",
    },
    "gssencmode": {"disable": None, "allow": None, "prefer": None},
    "sslcertmode": {"allow": None},
    "sslsni": {"1": None},
    "requireauth": {},
    "requirepeer": {},
    "sslcrldir": {},
    "service": {},
}
_VERIFY_INSTEAD: Final = "remove it, and use sslmode=verify-full to keep the password from an impostor"
_REMEDIES: Final = {
    "channelbinding": "write require, prefer or disable",
    "sslcertmode": "remove it, and give sslcert and sslkey only if a client certificate is to be sent",
    "sslsni": "remove it, if the host's name may be sent unencrypted",
    "requirepeer": "remove it, and keep the socket in a folder that only the server's user can write to",
    "sslcrldir": "join the lists into one file, and name that in sslcrl",
    "service": "remove it, and write that service's settings in the address",
}
_VARIABLES: Final = (
    "PGCHANNELBINDING", "PGREQUIRESSL", "PGGSSENCMODE", "PGSSLCERTMODE", "PGSSLSNI", "PGREQUIREAUTH", "PGREQUIREPEER",
    "PGSSLCRLDIR", "PGSERVICE",
)  # fmt: skip
#: What providers add for other programs, and nothing is weaker without.
_HARMLESS: Final = re.compile(
    r"\w*timeout|keepalives\w*|pool\w*|\w*applicationname|\w*cachesize|pgbouncer|supa|options|schema|currentschema"
    r"|searchpath|clientencoding|charset|timezone|serverversion|connectionlimit|preparethreshold|loadbalancehosts"
    r"|uselibpqcompat|sslcompression|sslkeylogfile|gssdelegation"
)
_ABOUT_SECURITY: Final = re.compile(
    r"ssl|tls|cert|crl|^ca(file|path)?$|auth|gss|krb|kerberos|sspi|scram|crypt|cipher|secur|verif|trust|bind|require|strict"
)


def read_parameters(url: URL) -> dict[str, str | tuple[str, ...]]:
    """The query to connect with, or raise a ValueError that gives the remedy."""
    kept: dict[str, str] = {}
    modes: list[str] = []
    given = {name: values[-1] for name, values in url.normalized_query.items()}
    named = set(map(_bare, given))
    needed = [
        _mode_to_meet(_bare(name[2:]), os.environ[name], f"is used with {name} in the environment")
        for name in _VARIABLES
        if os.environ.get(name) and _bare(name[2:]) not in named
    ]
    for name, value in given.items():
        bare = _bare(name)
        if bare in ("ssl", "sslmode"):
            modes.append(_ssl_mode(value, "has an unknown sslmode"))
        elif bare in _PASSED_ON:
            kept[_PASSED_ON[bare]] = _checked(_PASSED_ON[bare], value)
        elif bare in _MET:
            needed.append(_mode_to_meet(bare, value, f"has {name}"))
        elif name not in ("host", "port", "user", "password"):
            _ignore(name, value)
    if not modes and os.environ.get("PGSSLMODE"):
        modes.append(_ssl_mode(os.environ["PGSSLMODE"], "is used with an unknown PGSSLMODE in the environment"))
    if "verify-full" in needed and _uses_a_socket(url):
        raise ValueError(
            "names a Unix socket, where the server cannot be verified; "
            "give a host's name, or remove channel_binding, PGCHANNELBINDING or whatever else asks for that"
        )
    address = {name: url.query[name] for name in ("host", "port") if name in url.query}
    return address | kept | _verification([*modes, *filter(None, needed)], kept)


def _verification(modes: list[str], kept: Mapping[str, str]) -> dict[str, str]:
    """The strictest mode that was asked for, and the public roots if it needs roots and has none."""
    mode = max(modes, key=_SSL_MODES.index, default="verify-ca" if "sslrootcert" in kept else "")
    roots = kept.get("sslrootcert") or os.environ.get("PGSSLROOTCERT")
    if roots == "system" or (mode.startswith("verify") and not roots and not _has_libpq_roots()):
        # Anyone can get a certificate from a public authority, so it proves nothing unless its name is checked.
        return {"ssl": "verify-full", "sslrootcert": "system"}
    return {"ssl": mode} if mode else {}


def _ssl_mode(value: str, complaint: str) -> str:
    mode = {_bare(mode): mode for mode in _SSL_MODES}.get(_bare(value)) or _SSL_SYNONYMS.get(value.lower())
    if mode is None:
        raise ValueError(f"{complaint}; use one of {', '.join(_SSL_MODES)}")
    return mode


def _mode_to_meet(bare: str, value: str, complaint: str) -> str | None:
    if _bare(value) not in _MET[bare]:
        raise ValueError(f"{complaint}, which the bot cannot honour as given; {_REMEDIES.get(bare, _VERIFY_INSTEAD)}")
    return _MET[bare][_bare(value)]


def _checked(name: str, value: str) -> str:
    if name == "target_session_attrs" and value not in _SESSION_KINDS:
        raise ValueError(f"has an unknown {name}; use one of {', '.join(_SESSION_KINDS)}")
    if name not in (*_TLS_FILES, "passfile") or (name, value) == ("sslrootcert", "system"):
        return value
    path = Path(value).expanduser().resolve()
    if not os.access(path, os.R_OK) or path.is_dir():
        raise ValueError(f"has {name}={path}, which cannot be read; put the file there")
    return str(path)


def _ignore(name: str, value: str) -> None:
    """Drop a parameter that the bot has no use for, unless it may have been meant to protect the connection."""
    if re.search(r"[?;]\w+=", value):
        raise ValueError(f"has another parameter inside the value of {name}; put & between them")
    if _HARMLESS.fullmatch(_bare(name)):
        return
    if _ABOUT_SECURITY.search(_bare(name)) or re.match("require|verify|strict", value.lower()):
        raise ValueError(f"has {name}, which the bot does not know; correct its spelling, or {_VERIFY_INSTEAD}")
    log.warning("DATABASE_URL has the parameter %s, which the bot does not know and ignores", name)


def _uses_a_socket(url: URL) -> bool:
    hosts = url.normalized_query.get("host") or (url.host or os.environ.get("PGHOST") or "/",)
    return any(host.startswith("/") for listed in hosts for host in listed.split(","))


def _has_libpq_roots() -> bool:
    try:
        return Path(_LIBPQ_ROOTS).expanduser().exists()
    except (OSError, RuntimeError):  # a service's user may have no home folder
        return False
