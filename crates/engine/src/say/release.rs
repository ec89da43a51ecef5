//! Messages about a release's age, and about what is new in it.

crate::message::messages! {
    pub(crate) released_hours_ago(package, hours, date)
        "{package} was published {hours} h ago, on {date}."
        "{package} wurde vor {hours} Std. veröffentlicht, am {date}.";
    pub(crate) released_days_ago(package, days, date)
        "{package} was published {days} days ago, on {date}."
        "{package} wurde vor {days} Tagen veröffentlicht, am {date}.";
    pub(crate) release_undated(package)
        "Its registry does not say when {package} was published."
        "Die Registry nennt nicht, wann {package} veröffentlicht wurde.";
    pub(crate) released_by(publisher)
        "Published by {publisher}."
        "Veröffentlicht von {publisher}.";
    pub(crate) released_by_one_of(owners)
        "Its registry names no uploader. Its owners: {owners}."
        "Die Registry nennt nicht, wer es hochlud. Seine Eigentümer: {owners}.";
    pub(crate) release_without_baseline()
        "No lower version is 30 days old, so there is nothing to compare it with."
        "Keine niedrigere Version ist 30 Tage alt; es gibt also nichts zum Vergleichen.";
    pub(crate) release_not_compared()
        "A source failed, so more may be new in it."
        "Eine Quelle ist ausgefallen; es kann also mehr daran neu sein.";
    pub(crate) release_like_baseline(baseline)
        "Since {baseline}, it has no new install-time code, dependency, capability, host or \
         publisher."
        "Seit {baseline} sind Installationscode, Abhängigkeiten, Fähigkeiten, Hosts und \
         Herausgeber nicht neu.";
    pub(crate) new_install_code(baseline, code)
        "New since {baseline}, and run at install: {code}."
        "Neu seit {baseline}, und läuft bei der Installation: {code}.";
    pub(crate) new_dependencies(baseline, dependencies)
        "New dependencies since {baseline}: {dependencies}."
        "Neue Abhängigkeiten seit {baseline}: {dependencies}.";
    pub(crate) new_capability(baseline, capability)
        "New capability since {baseline}: {capability}."
        "Neue Fähigkeit seit {baseline}: {capability}.";
    pub(crate) new_hosts(baseline, hosts)
        "New hosts since {baseline}: {hosts}."
        "Neue Hosts seit {baseline}: {hosts}.";
    pub(crate) new_publisher(baseline, earlier)
        "New publisher: {baseline} was published by {earlier}."
        "Neuer Herausgeber: {baseline} wurde von {earlier} veröffentlicht.";
    pub(crate) new_publisher_address(baseline)
        "The publisher's mail address has changed since {baseline}."
        "Die Mailadresse des Herausgebers hat sich seit {baseline} geändert.";

    pub(crate) release_fresh(package)
        "{package} is under 48 hours old. Most hijacked releases are found within that time."
        "{package} ist keine 48 Stunden alt. Die meisten gekaperten Versionen fallen in dieser \
         Zeit auf.";
    pub(crate) pin_meanwhile(pinned)
        "Until then, you can pin {pinned}."
        "Bis dahin können Sie {pinned} festlegen.";
    pub(crate) pin_baseline(pinned)
        "Meanwhile, you can pin {pinned}, which has been public for 30 days or more."
        "Bis dahin können Sie {pinned} festlegen, das seit mindestens 30 Tagen öffentlich ist.";
    pub(crate) risky_install_code(package, code, baseline)
        "{package} runs code at install that neither {baseline} nor its repository has: {code}."
        "{package} führt bei der Installation Code aus, den weder {baseline} noch sein Repository \
         hat: {code}.";
    pub(crate) compared_with(repository, revision)
        "Compared with {repository} at {revision}."
        "Verglichen mit {repository} bei {revision}.";
    pub(crate) risky_dependency(package, dependency, code)
        "{package} has a new dependency, {dependency}, that is under seven days old and runs code \
         at install: {code}."
        "{package} hat eine neue Abhängigkeit, {dependency}, die keine sieben Tage alt ist und \
         bei der Installation Code ausführt: {code}.";
    pub(crate) risky_publisher(package, publisher, baseline, earlier)
        "{package} has no provenance and was published by {publisher}, while {baseline} had \
         provenance and was published by {earlier}."
        "{package} hat keinen Herkunftsnachweis und stammt von {publisher}; {baseline} hatte \
         einen und stammte von {earlier}.";
    pub(crate) risky_publisher_address(package, publisher, baseline)
        "{package} has no provenance, although {baseline} had, and the mail address of its \
         publisher, {publisher}, has changed."
        "{package} hat anders als {baseline} keinen Herkunftsnachweis, und die Mailadresse seines \
         Herausgebers {publisher} hat sich geändert.";
    pub(crate) risky_repository(package, repository, baseline)
        "{package} was built in {repository}, which by its id is not the repository that built \
         {baseline}. It was created anew, or the project has moved."
        "{package} wurde in {repository} gebaut, das laut seiner ID nicht das Repository von \
         {baseline} ist. Es wurde neu angelegt, oder das Projekt ist umgezogen.";
    pub(crate) risky_branch(package, branch, baseline, code)
        "{package} was built from another branch than {baseline}, namely {branch}, and runs new \
         code at install: {code}."
        "{package} wurde aus einem anderen Zweig gebaut als {baseline}, nämlich {branch}, und \
         führt bei der Installation neuen Code aus: {code}.";

    pub(crate) package_confirmed_by_readme(package)
        "The repository's README has an install line for {package}."
        "Die README des Repositorys enthält eine Installationszeile für {package}.";
    pub(crate) repository_publishes(repository, packages)
        "{repository} itself names {packages}. You may have meant that."
        "{repository} selbst nennt {packages}. Vielleicht meinten Sie das.";
}
