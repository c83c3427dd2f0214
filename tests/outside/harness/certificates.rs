//! A certificate authority that is made for a test.

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};

pub struct Authority(CertifiedIssuer<'static, KeyPair>);

impl Authority {
    pub fn new(name: &str) -> Self {
        let mut params = CertificateParams::default();
        params.distinguished_name.push(DnType::CommonName, name);
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        Self(CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap())
    }

    /// The authority's own certificate.
    pub fn pem(&self) -> String {
        self.0.pem()
    }

    /// A certificate for `host`, and its private key, both as PEM.
    pub fn issue(&self, host: &str) -> (String, String) {
        let (params, key) =
            (CertificateParams::new([host.to_owned()]), KeyPair::generate().unwrap());
        (params.unwrap().signed_by(&key, &self.0).unwrap().pem(), key.serialize_pem())
    }
}
