//! The sources and sinks of Python.

use crate::languages::effects::{Effect::*, EffectTable};

pub(super) static EFFECTS: EffectTable = EffectTable::new(&[
    (Environment, r"os\.environb?|dotenv\.dotenv_values"),
    (Variable, r"os\.getenvb?"),
    (
        Identity,
        r"socket\.(gethostname|getfqdn)|platform\.(node|uname)|getpass\.getuser",
    ),
    (
        Identity,
        r"os\.(getlogin|uname)|uuid\.getnode|pwd\.getpwuid|psutil\.net_if_addrs",
    ),
    (
        WalletKey,
        r"(eth_account|solders|solana|web3).*\.(key|secret|secret_key|private_key|privateKey)",
    ),
    (Arguments, r"sys\.argv|.*\.parse_(known_)?args"),
    (Interpreter, r"sys\.executable"),
    (
        ReadsFile,
        r"((io|codecs|aiofiles)\.)?open|.*\.read_(text|bytes)|(pathlib.*)?\.open",
    ),
    (
        ListsFolder,
        r"glob\.i?glob|os\.(walk|scandir)|.*\.(iterdir|glob|rglob)",
    ),
    (
        PacksFile,
        r"tarfile\.open\(\)\.add|zipfile\.ZipFile\(\)\.write",
    ),
    (
        Carries,
        r"dataclasses\.asdict|(json|pickle|yaml|orjson)\.(dumps?|loads?|safe_\w+)|pprint\.pformat|copy\.(deep)?copy",
    ),
    (
        Carries,
        r"repr|dict|list|tuple|set|sorted|map|zip|enumerate|ord|int|io\.(Bytes|String)IO|asyncio\.gather",
    ),
    (
        Carries,
        r"base64\.\w*encode\w*|binascii\.(hexlify|b2a_\w+)|(zlib|gzip|bz2|lzma)\.compress|base58\.\w+",
    ),
    (
        Carries,
        r"urllib\.parse\.(urlencode|quote\w*)|codecs\.encode|.*\.(encrypt|format|join|__mod__|__other__)",
    ),
    (
        Carries,
        r"email\.mime\.\w+\.\w+|shlex\.(quote|join)|compile|types\.(Function|Code)Type",
    ),
    (
        Decodes,
        r"base64\.\w*decode\w*|binascii\.(unhexlify|a2b_\w+)|byte(s|array)(\.fromhex)?|chr|reversed",
    ),
    (
        Decodes,
        r"(zlib|gzip|bz2|lzma)\.decompress|marshal\.loads?|codecs\.decode|.*\.(decrypt|reverse)",
    ),
    (
        HandsBack,
        r"asyncio\.(run|wait_for|create_task)|contextlib\.closing|functools\.partial|.*\.wrap_socket",
    ),
    (
        Converts,
        r"str|os\.fspath|os\.path\.(expand\w+|abspath|realpath|normpath)|shlex\.(split|quote)",
    ),
    (
        Converts,
        r"compile|textwrap\.dedent|shutil\.which|httpx\.URL",
    ),
    (
        JoinsPath,
        r"os\.path\.join|pathlib\.\w*Path|.*\.(joinpath|__other__|with_name)|urllib\.parse\.urljoin",
    ),
    (Imports, r"__import__|importlib\.import_module"),
    (
        Sends,
        r"(requests|httpx|aiohttp|urllib3)(\.\w*([sS]ession|Client|PoolManager)\(\))?\.(get|post|put|patch|request|stream)",
    ),
    (
        Sends,
        r"urllib(2|\.request)\.(urlopen|Request|build_opener\(\)\.open)|http\.client\.\w+\(\)\.request",
    ),
    (
        Sends,
        r"socket\.socket\(\)\.sendto|ftplib\.\w+\(\)\.stor\w+|smtplib\.\w+\(\)\.send(mail|_message)",
    ),
    (
        Connects,
        r"(httpx|aiohttp|requests)\.\w*(Session|Client)|smtplib\.SMTP\w*|http\.client\.\w+Connection|ftplib\.FTP\w*",
    ),
    (
        OpensSocket,
        r"socket\.(socket(\(\)\.connect(_ex)?)?|create_connection)|asyncio\.open_connection",
    ),
    (
        OpensSocket,
        r"websockets(\.\w+)*\.connect|websocket\.(create_connection|WebSocket\w*)",
    ),
    (Listens, r"socket\.(socket\(\)\.bind|create_server)"),
    (
        LooksUp,
        r"socket\.(gethostbyname(_ex)?|getaddrinfo)|dns\.resolver\.(resolve|query)",
    ),
    (SavesDownload, r"urllib(\.request)?\.urlretrieve"),
    (Evaluates, r"exec|eval|types\.FunctionType|__pyarmor__"),
    (
        Runs,
        r"subprocess\.(run|call|Popen|check_\w+|get\w*output)|(pexpect|pty)\.spawn",
    ),
    (
        Runs,
        r"os\.(system|popen|startfile|exec\w+|spawn[lv]p?)|asyncio\.create_subprocess_\w+|anyio\.(run|open)_process",
    ),
    (
        RunsFile,
        r"runpy\.run_path|importlib\.util\.spec_from_file_location|ctypes\.(CDLL|cdll\.LoadLibrary)",
    ),
    (Redirects, r"os\.dup2"),
    (WritesFile, r".*\.write_(text|bytes)"),
    (
        OpensFile,
        r"((io|codecs|aiofiles)\.)?open|(pathlib.*)?\.open|tempfile\.NamedTemporaryFile",
    ),
    (
        CopiesFile,
        r"shutil\.(copy2?|copyfile|move)|os\.(rename|replace|symlink)",
    ),
    (
        Pipes,
        r"shutil\.copyfileobj|(json|plistlib|yaml|toml|tomli_w)\.(safe_)?dump",
    ),
]);
