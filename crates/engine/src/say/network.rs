//! Failures on our own side of a connection.

crate::message::messages! {
    pub(crate) certificate_untrusted(source)
        "{source} has a certificate that this computer does not trust."
        "{source} hat ein Zertifikat, dem dieser Rechner nicht vertraut.";
    pub(crate) retry_with_authority()
        "If your network has an authority of its own, name its file in NODE_EXTRA_CA_CERTS."
        "Hat Ihr Netz eine eigene Zertifizierungsstelle, nennen Sie deren Datei in \
         NODE_EXTRA_CA_CERTS.";
    pub(crate) own_proxy_failed(source)
        "{source} could not be reached through the proxy that this computer is set to."
        "{source} war über den auf diesem Rechner eingestellten Proxy nicht erreichbar.";
}
