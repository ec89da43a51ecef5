//! What each launcher's flags do. A flag that is in no row gives `unchecked_code`.

use super::arguments::Flags;
use super::arguments::Role::{
    Before, Companion, Endpoint, Folder, Git, Header, Inline, Interpreter, Mount, NodeOptions,
    Package, Project, Registry, Revision, Script, Setting, Switch, Tag, Unfollowed,
    UnfollowedSwitch, Variable, VariableInTwo, Version,
};

pub(super) const NONE: Flags = &[];
/// For a program that runs nothing, whatever it is told.
pub(super) const ANY: Flags = &[(Switch, "*")];

pub(super) const NPM: Flags = &[
    (
        Switch,
        "-y -q -s -g -d -D -E -f -b -n -S --yes --no --quiet --silent --verbose --global --force \
         --bun --offline --prefer-offline --prefer-online --ignore-scripts --ignore-existing \
         --install --legacy-peer-deps --foreground-scripts --save --save-dev --save-exact --dev \
         --always-spawn --audit --fund --progress --strict-ssl --update-notifier --color \
         --package-lock --engine-strict --production --frozen-lockfile --always-auth --help \
         --version --enable-* --allow-* -A",
    ),
    (
        Setting,
        "--loglevel --logs-* --cache --cache-* --prefix --location --omit --proxy --https-proxy \
         --http-proxy --noproxy --cafile --fetch-* --maxsockets --otp --user-agent --reporter \
         --home",
    ),
    (Package, "-p --package"),
    (Script, "-c --call"),
    (Tag, "--tag"),
    (Before, "--before"),
    (Registry, "--registry --npm-registry* --*:registry"),
    (NodeOptions, "--node-options"),
    (UnfollowedSwitch, "--workspaces --shell-mode"),
];

pub(super) const PYTHON_INSTALLER: Flags = &[
    (
        Switch,
        "-q -v -n -U -y --quiet --verbose --isolated --offline --refresh --reinstall --upgrade \
         --native-tls --system-certs --managed-python --compile-bytecode --preview --force \
         --force-reinstall --user --system --system-python --break-system-packages --global \
         --include-deps --system-site-packages --frozen --locked --active --exact --dev --lfs \
         --all-extras --all-packages --script --fetch-missing-python --no-cache --no-cache-dir \
         --no-progress --no-config --no-project --no-sync --no-env-file --no-build --no-input \
         --no-python-downloads --disable-pip-version-check --help",
    ),
    (
        Setting,
        "--cache-dir --color --link-mode --env-file --python-preference --python-downloads \
         --python-install-dir --refresh-package --reinstall-package --index-strategy --tool-dir \
         --tool-bin-dir --keyring-provider --http-timeout --http-retries --concurrent-* --timeout \
         --default-timeout --retries --proxy --cert --home --bin-dir --root-user-action --extra \
         --group --only-binary --project-environment",
    ),
    (Interpreter, "-p --python"),
    (Package, "--from --spec"),
    (Companion, "-w --with --preinstall"),
    (Before, "--exclude-newer"),
    (
        Registry,
        "-i -f --index --index-url --default-index --extra-index-url --find-links",
    ),
    (Folder, "--directory --project"),
    (Project, "-e -r --editable --requirement"),
    (UnfollowedSwitch, "--pre --pypackages"),
];

pub(super) const GO: Flags = &[
    (Switch, "-v -x -a -trimpath -race"),
    (
        Unfollowed,
        "-exec -toolexec -overlay -modfile -ldflags -tags",
    ),
    (Registry, "--goproxy"),
];

pub(super) const CARGO: Flags = &[
    (
        Switch,
        "-f -q -v -y --force --quiet --verbose --locked --offline --frozen --debug --bins \
         --all-features --no-default-features --no-confirm",
    ),
    (
        Setting,
        "-j -F --jobs --features --root --bin --profile --target --target-dir --color",
    ),
    (Git, "--git"),
    (Revision, "--rev --tag --branch"),
    (Project, "--path"),
    (Version, "--version --vers"),
    (Registry, "--registry --index"),
];

/// `dnx` passes the flags that it does not know on to the server.
pub(super) const DOTNET: Flags = &[
    (
        Switch,
        "-y -g --yes --global --local --interactive --allow-roll-forward --ignore-failed-sources",
    ),
    (UnfollowedSwitch, "--prerelease"),
    (Unfollowed, "--configfile"),
    (Version, "--version"),
    (Registry, "--source --add-source"),
    (Setting, "*"),
];

pub(super) const DOCKER: Flags = &[
    (
        Switch,
        "-i -t -d -q -P -D --rm --init --interactive --tty --detach --privileged --read-only \
         --quiet --publish-all --oom-kill-disable --sig-proxy --use-api-socket --replace --debug \
         --disable-content-trust --no-healthcheck --tls --tlsverify",
    ),
    (
        Setting,
        "-p -u -w -l -m -h -a -c -H --name --network --net --network-alias --add-host --dns* --ip \
         --ip6 --publish --expose --user --userns --group-add --workdir --label --label-file \
         --env-file --platform --pull --restart --hostname --domainname --attach --memory* --cpu* \
         --pids-limit --ulimit --shm-size --tmpfs --cap-add --cap-drop --security-opt --device* \
         --gpus --runtime --ipc --pid --uts --cgroup* --log-driver --log-opt --log-level --link \
         --stop-signal --stop-timeout --sysctl --secret --cidfile --context --host --annotation \
         --mac-address --health-interval --health-retries --health-timeout --health-start-*",
    ),
    (Variable, "-e --env"),
    (Mount, "-v --volume --mount"),
];

pub(super) const CLONE: Flags = &[
    (
        Switch,
        "-q -v --quiet --verbose --progress --single-branch --tags",
    ),
    (Setting, "-o -j --depth --filter --origin --jobs"),
    (Revision, "-b --branch --revision"),
    (UnfollowedSwitch, "--recursive --recurse-submodules"),
];

pub(super) const SHELL: Flags = &[
    (Inline, "-c"),
    (
        Switch,
        "-e -i -l -u -x --login --norc --noprofile --interactive",
    ),
    (Setting, "-o"),
];

pub(super) const POWERSHELL: Flags = &[
    (Inline, "-c -command"),
    (Switch, "-noprofile -nop -nologo -noninteractive -file"),
    (Setting, "-executionpolicy -ep -windowstyle"),
    (Unfollowed, "-encodedcommand -enc"),
];

pub(super) const ENV: Flags = &[
    (Switch, "-i --ignore-environment"),
    (Setting, "-u --unset"),
    (Folder, "-C --chdir"),
    (Script, "-S --split-string"),
];

pub(super) const SUDO: Flags = &[
    (Switch, "-E -H -n -i --preserve-env --non-interactive"),
    (Setting, "-u -g --user --group"),
];

pub(super) const WSL: Flags = &[
    (Switch, "-e --exec"),
    (Setting, "-d -u --distribution --user --shell-type"),
    (Folder, "--cd"),
];

/// Of the programs that only limit, detach or buffer what they start.
pub(super) const PROCESS: Flags = &[
    (
        Switch,
        "-d -f -p -v -w --foreground --preserve-status --verbose --fork --wait -arm64 -x86_64",
    ),
    (
        Setting,
        "-a -c -e -i -k -n -o -s --signal --kill-after --adjustment --input --output --error",
    ),
];

pub(super) const CAFFEINATE: Flags = &[(Switch, "-d -i -m -s -u"), (Setting, "-t -w")];

/// Of the programs that choose an interpreter's version, or load variables from a file.
pub(super) const ENVIRONMENT: Flags = &[
    (
        Switch,
        "--silent --verbose --no-override --no-capture-output --live-stream",
    ),
    (
        Setting,
        "-e -f -n -p --env-file --file --environments --name --prefix --node --npm",
    ),
];

/// A secret manager's flags say which secrets to load.
pub(super) const SECRETS: Flags = &[
    (Script, "--command"),
    (Variable, "-v --env"),
    (Setting, "*"),
];

pub(super) const BRIDGE: Flags = &[
    (
        Switch,
        "--allow-http --debug --silent --ignore-cache --enable-proxy --cors --pass-environment \
         --stateless --stateful --shell",
    ),
    (
        Setting,
        "--header --transport --host --port --sse-port --sse-host --resource --auth* --static-* \
         --ignore-tool --allow-origin --log-level --logLevel --client-* --token-url --verify-ssl \
         --outputTransport --baseUrl --ssePath --messagePath --streamableHttpPath --oauth2Bearer \
         --healthEndpoint --sessionTimeout --protocolVersion --server --endpoint --apiKey",
    ),
    (Header, "-H --headers"),
    (VariableInTwo, "-e --env"),
    (Folder, "--cwd"),
    (Script, "--stdio"),
    (Endpoint, "--sse --streamableHttp --url"),
];

pub(super) const NODE: Flags = &[
    (
        Switch,
        "--no-warnings --no-deprecation --trace-* --enable-source-maps --use-system-ca \
         --use-openssl-ca --use-env-proxy --openssl-legacy-provider --tls-* --expose-gc \
         --no-network-family-autoselection --no-experimental-* --experimental-vm-modules \
         --experimental-fetch --experimental-sqlite --experimental-modules \
         --experimental-strip-types --experimental-global-webcrypto --experimental-require-module \
         --watch -A -q --allow-* --quiet --silent",
    ),
    (
        Setting,
        "--max-* --max_* --stack-size --dns-result-order --disable-warning --unhandled-rejections \
         --env-file --env-file-if-exists",
    ),
    (Folder, "--cwd"),
];

pub(super) const PYTHON: Flags = &[
    (Inline, "-m"),
    (Switch, "-u -B -O -E -I -s -S -q -3*"),
    (Setting, "-W -X"),
];
