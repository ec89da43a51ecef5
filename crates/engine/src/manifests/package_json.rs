//! npm's `package.json`.

use serde_json::Value;

/// In the order in which npm runs them.
const INSTALL_SCRIPTS: [&str; 3] = ["preinstall", "install", "postinstall"];

/// What names a registry's package or a folder.
const OTHER_SCHEMES: [&str; 8] = [
    "catalog",
    "file",
    "jsr",
    "link",
    "npm",
    "patch",
    "portal",
    "workspace",
];

/// A `package.json`, or a registry's record of one. A field of the wrong type counts as absent.
#[derive(Clone, Copy)]
pub struct PackageJson<'a>(pub &'a Value);

impl<'a> PackageJson<'a> {
    /// The package's name.
    pub fn name(self) -> Option<&'a str> {
        self.0["name"].as_str()
    }

    /// Its version.
    pub fn version(self) -> Option<&'a str> {
        self.0["version"].as_str()
    }

    /// Whether it is kept from being published.
    pub fn is_private(self) -> bool {
        self.0["private"] == true || self.0["private"] == "true"
    }

    /// Its licence, in today's form or an older one. Several are a choice.
    pub fn license(self) -> Option<String> {
        let one = |license: &'a Value| license.as_str().or(license["type"].as_str());
        let several = self.0["licenses"].as_array().into_iter().flatten();
        let several: Vec<_> = several.filter_map(one).collect();
        let choice = (!several.is_empty()).then(|| several.join(" OR "));
        one(&self.0["license"]).map(str::to_owned).or(choice)
    }

    /// The address of its repository as it is written, and its folder there.
    pub fn repository(self) -> Option<(&'a str, Option<&'a str>)> {
        let field = &self.0["repository"];
        let field = field.get(0).unwrap_or(field);
        let address = field.as_str().or(field["url"].as_str())?;
        Some((address, field["directory"].as_str()))
    }

    /// The name and the wanted versions of each package that is installed with it.
    pub fn dependencies(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let groups = ["dependencies", "optionalDependencies"].map(|key| self.0[key].as_object());
        let listed = groups.into_iter().flatten().flatten();
        listed.map(|(name, wanted)| (name.as_str(), wanted.as_str().unwrap_or_default()))
    }

    /// The dependencies that come from Git or a URL, and so bypass the registry.
    pub fn url_dependencies(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.dependencies().filter(|(_, wanted)| {
            let is_local = wanted.starts_with(['.', '/', '~']);
            match wanted.split_once(':') {
                Some((scheme, _)) => !OTHER_SCHEMES.contains(&scheme),
                // `owner/name` is on GitHub.
                None => wanted.contains('/') && !is_local,
            }
        })
    }

    /// The command of one of its scripts.
    pub fn script(self, name: &str) -> Option<&'a str> {
        let command = self.0["scripts"][name].as_str();
        command.filter(|command| !command.trim().is_empty())
    }

    /// The name and the command of each of its scripts.
    pub fn scripts(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let scripts = self.0["scripts"].as_object().into_iter().flatten();
        scripts.filter_map(|(name, command)| Some((name.as_str(), command.as_str()?)))
    }

    /// The name and the command of each script that runs when it is installed.
    pub fn install_scripts(self) -> impl Iterator<Item = (&'static str, &'a str)> {
        let names = INSTALL_SCRIPTS.into_iter();
        names.filter_map(move |name| Some((name, self.script(name)?)))
    }

    /// The files that users run or import.
    pub fn entry_points(self) -> impl Iterator<Item = &'a str> {
        let json = self.0;
        let whole = json["exports"].get(".").unwrap_or(&json["exports"]);
        let exported = ["import", "require", "default"]
            .map(|kind| whole[kind].get("default").unwrap_or(&whole[kind]));
        let commands = json["bin"].as_object().into_iter().flatten();
        commands
            .map(|(_, path)| path)
            .chain([&json["bin"], &json["main"], &json["module"], whole])
            .chain(exported)
            .filter_map(Value::as_str)
    }
}
