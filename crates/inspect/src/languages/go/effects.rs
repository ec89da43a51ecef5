//! The sources and sinks of Go. A function's name has a lower-case first letter.

use crate::languages::effects::{Effect::*, EffectTable};

pub(super) static EFFECTS: EffectTable = EffectTable::new(&[
    (Environment, r"(os|syscall)\.environ"),
    (Variable, r"os\.(getenv|lookupEnv)"),
    (Identity, r"os\.hostname|os/user\.current"),
    (Arguments, r"os\.args|flag\.\w+"),
    (ReadsFile, r"(os|io/ioutil)\.(readFile|open)"),
    (
        Carries,
        r"(strings|bytes|bufio)\.(join|new\w+|trim\w*)|(io|io/ioutil)\.readAll|fmt\.sprint\w*",
    ),
    (
        Carries,
        r"encoding/(json\.marshal\w*|(base64|hex).*\.encodeToString)|net/url\.\w+Escape",
    ),
    (Decodes, r"encoding/(base64|hex).*\.decodeString"),
    (Converts, r"os\.expandEnv"),
    (JoinsPath, r"path(/filepath)?\.join"),
    (
        Sends,
        r"net/http\.((defaultClient\.)?(get|post(Form)?)|newRequest(WithContext)?)|\.post(Form)?",
    ),
    (OpensSocket, r"(net|crypto/tls)\.dial(Timeout)?"),
    (LooksUp, r"net\.lookup\w+"),
    (Runs, r"os/exec\.command(Context)?|syscall\.exec"),
    (WritesFile, r"(os|io/ioutil)\.writeFile"),
    (OpensFile, r"os\.(create|openFile)"),
    (PipesBack, r"io\.(copy|writeString)|fmt\.fprint\w*"),
]);
