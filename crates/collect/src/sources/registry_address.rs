//! Where npm and PyPI are. Where the settings do not say, deps.dev does.

use mcp_vet_engine::Ecosystem;
use mcp_vet_engine::PackageRef;
use mcp_vet_engine::facts::{Cause, Outage, Source};

use super::{Sources, deps_dev};
use crate::kinds::kind;
use crate::settings;
use crate::transport::Task;

impl Sources {
    /// A source's base URL.
    pub(crate) fn base<'t>(&'t self, source: Source) -> Task<'t, Result<String, Outage>> {
        Box::pin(async move {
            if let Some(base) = self.settings.base(source) {
                return Ok(base.to_owned());
            }
            let served = Ecosystem::ALL
                .iter()
                .find(|ecosystem| ecosystem.source() == source);
            let ecosystem = served.ok_or(Outage::new(source, Cause::Refused))?;
            self.registry_base(*ecosystem, None).await
        })
    }

    /// Finds the registry by way of this package, which deps.dev is about to be asked for anyway.
    pub(crate) async fn find_registry(&self, package: &PackageRef) -> Result<(), Outage> {
        if self.settings.base(package.ecosystem().source()).is_none() {
            self.registry_base(package.ecosystem(), Some(package))
                .await?;
        }
        Ok(())
    }

    async fn registry_base(
        &self,
        ecosystem: Ecosystem,
        hint: Option<&PackageRef>,
    ) -> Result<String, Outage> {
        let look_up = async {
            let mut outage = Outage::new(Source::DepsDev, Cause::BadReply);
            let packages = [hint.cloned(), kind(ecosystem).well_known_package()];
            for package in packages.into_iter().flatten() {
                let origin = deps_dev::registry_origin(self, &package).await;
                match origin.map(|origin| settings::base_url(ecosystem.key(), &origin?)) {
                    Ok(Some(base)) => return Ok(base),
                    Ok(None) => {}
                    Err(failure) => outage = failure,
                }
            }
            Err(outage)
        };
        self.registry_bases
            .get(ecosystem.source(), self.now(), look_up)
            .await
    }
}
