//! The sources and sinks of JavaScript.

use crate::languages::effects::{Effect::*, EffectTable};

/// `node:fs` and the libraries that stand in for it.
macro_rules! fs {
    ($functions:literal) => {
        concat!(
            r"(graceful-)?fs(-extra|[./]promises)?\.(",
            $functions,
            ")(Sync)?"
        )
    };
}

pub(super) static EFFECTS: EffectTable = EffectTable::new(&[
    (
        Environment,
        r"(process|Bun|import\.meta)\.env|Deno\.env\.toObject",
    ),
    (Variable, r"Deno\.env\.get"),
    (
        Identity,
        r"os\.(hostname|userInfo|networkInterfaces)|Deno\.hostname|username(\.\w+)?",
    ),
    (
        Identity,
        r"node-machine-id\.\w+|(public-ip|macaddress)\.\w+",
    ),
    (
        WalletKey,
        r"(@solana/|ethers|web3|viem|bip39).*\.(secretKey|privateKey|mnemonic)",
    ),
    (
        Arguments,
        r"process\.argv\.([2-9]|slice|includes|indexOf|some|at|find)|Deno\.args",
    ),
    (
        Arguments,
        r"(yargs|minimist|mri|arg|meow)(\.\w+)?|util\.parseArgs|commander.*\.opts",
    ),
    (Interpreter, r"process\.(execPath|argv0|argv\.0)"),
    (
        ReadsFile,
        fs!("readFile|createReadStream|readJson|readJSON|open"),
    ),
    (
        ReadsFile,
        r"Bun\.file|Deno\.read(Text)?File(Sync)?|shelljs\.cat",
    ),
    (
        ListsFolder,
        r"(glob|fast-glob|globby)(\.\w+)?|fs\.glob(Sync)?",
    ),
    (
        Carries,
        r"JSON\.(stringify|parse)|Buffer\.concat|btoa|escape|encodeURI(Component)?",
    ),
    (
        Carries,
        r"Object\.(assign|entries|values|fromEntries)|Array\.from|structuredClone",
    ),
    (
        Carries,
        r"Promise\.all\w*|(url\.)?URLSearchParams|Blob|File|Headers|Map|Set|Uint8Array(\.from)?",
    ),
    (
        Carries,
        r"(querystring|qs)\.(stringify|encode|escape)|util\.(inspect|format)|stream\.Readable\.from",
    ),
    (
        Carries,
        r"zlib\.(gzip|deflate|brotliCompress)\w*|crypto\.publicEncrypt|bs58\.(en|de)code",
    ),
    (
        Carries,
        r"crypto\.createCipher\w*\(\)\.update|Text(En|De)coder\(\)\.(en|de)code|.*\.concat",
    ),
    (
        Decodes,
        r"(buffer\.)?(atob|Buffer(\.from)?)|unescape|decodeURIComponent|.*\.reverse",
    ),
    (
        Decodes,
        r"String\.from(CharCode|CodePoint)(\.apply)?|Uint8Array\.from(Base64|Hex)",
    ),
    (
        Decodes,
        r"zlib\.(gunzip|inflate|unzip|brotliDecompress)\w*|crypto\.createDecipher\w*\(\)\.update",
    ),
    (
        HandsBack,
        r"(util\.)?promisify|Object\.freeze|Promise\.resolve|.*\.(bind|catch|finally)",
    ),
    (
        Converts,
        r"String|(url\.)?(URL|pathToFileURL|fileURLToPath)|url\.parse|path\.normalize|require\.resolve",
    ),
    (JoinsPath, r"path([./](posix|win32))?\.(join|resolve)"),
    (
        Imports,
        r"(module\.|process\.mainModule\.)?require|.*createRequire\(\)|process\.getBuiltinModule",
    ),
    (
        Sends,
        r"fetch|Request|(node|cross|isomorphic)-fetch|navigator\.sendBeacon|https?\.(get|request)",
    ),
    (
        Sends,
        r"(axios|got|ky|undici|superagent|ofetch|needle|request|phin)(\.(create|extend)\(\))?(\.(get|post|put|patch|request|fetch|stream))?",
    ),
    (
        Sends,
        r"(https?\.request|superagent\.\w+|http2\.connect)\(\).*\.(setHeader|set|query|attach|field|request)",
    ),
    (
        Sends,
        r"dgram\.createSocket\(\)\.send|form-data\(\)\.submit",
    ),
    (
        Connects,
        r"(axios|got|ky|ofetch)\.(create|extend)|http2\.connect|undici\.(Client|Pool)",
    ),
    (Connects, r"XMLHttpRequest(\(\)\.open)?"),
    (
        OpensSocket,
        r"(net|tls)\.(connect|createConnection|Socket(\(\)\.connect)?)",
    ),
    (
        OpensSocket,
        r"WebSocket|ws(\.WebSocket)?|socket\.io-client(\.\w+)?",
    ),
    (Listens, r"(net|tls)\.(createServer|Server)"),
    (
        LooksUp,
        r"dns([./]promises)?(\.Resolver\(\))?\.(lookup|resolve\w*)",
    ),
    (
        Evaluates,
        r"eval(\.call)?|Function(\.constructor)?|(Object\.getPrototypeOf\(\)|.*\.constructor)\.constructor|.*\._compile",
    ),
    (
        Evaluates,
        r"vm\.(runIn\w+|Script|compileFunction|SourceTextModule)",
    ),
    (
        Runs,
        r"child_process\.(exec|execFile|spawn)(Sync)?|Bun\.spawn(Sync)?|Deno\.Command",
    ),
    (
        Runs,
        r"(execa|cross-spawn|tinyexec)(\.[\w$]+)?|shelljs\.exec|(zx|bun|Bun)\.\$|node-pty\.spawn",
    ),
    (
        RunsFile,
        r"child_process\.fork|worker_threads\.Worker|process\.dlopen",
    ),
    (WritesFile, fs!("(write|append|output)(File|Json|JSON)")),
    (WritesFile, r"Bun\.write|Deno\.write(Text)?File(Sync)?"),
    (OpensFile, fs!("createWriteStream|open")),
    (CopiesFile, fs!("copyFile|copy|cp|rename|move|symlink")),
    (Pipes, r".*\.pipe(To)?|stream([./]promises)?\.pipeline"),
    (PipesBack, fs!("write")),
    (
        Carries,
        r"stream\.Readable\.fromWeb|stream/consumers\.\w+|readline\.createInterface",
    ),
]);
