//! TLS without an authority: the coordinator makes its own certificate, and clients accept only the
//! one whose hash is in their join string.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{WebPkiSupportedAlgorithms, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{DigitallySignedStruct, SignatureScheme};
use serde::{Deserialize, Serialize};
use tonic::transport::{Identity, ServerTlsConfig};

use crate::file_id::FileId;

/// The name in the certificate. Nobody checks it, so the coordinator may move.
pub(crate) const SERVER_NAME: &str = "pawl";

/// Without it, whoever dials and then says nothing holds a connection for ever.
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);

/// A coordinator's certificate and its private key.
#[derive(Clone, Serialize, Deserialize)]
pub struct Certificate {
    certificate_pem: String,
    key_pem: String,
}

/// A certificate that cannot be made or read.
#[derive(Debug, thiserror::Error)]
#[error("the TLS certificate is unusable: {0}")]
pub struct CertificateError(String);

impl Certificate {
    /// Makes a new one.
    pub fn generate() -> Result<Self, CertificateError> {
        let made = rcgen::generate_simple_self_signed([SERVER_NAME.to_owned()])
            .map_err(|error| CertificateError(error.to_string()))?;
        Ok(Self { certificate_pem: made.cert.pem(), key_pem: made.signing_key.serialize_pem() })
    }

    /// What join strings carry.
    pub fn fingerprint(&self) -> Result<FileId, CertificateError> {
        let der = CertificateDer::from_pem_slice(self.certificate_pem.as_bytes());
        der.map(|der| FileId::of(&der)).map_err(|error| CertificateError(error.to_string()))
    }

    /// The settings for a server that shows this certificate.
    pub fn server_config(&self) -> ServerTlsConfig {
        let identity = Identity::from_pem(&self.certificate_pem, &self.key_pem);
        ServerTlsConfig::new().identity(identity).timeout(HANDSHAKE_TIMEOUT)
    }
}

#[derive(Debug)]
pub(crate) struct Pin {
    fingerprint: FileId,
    algorithms: WebPkiSupportedAlgorithms,
    mismatched: AtomicBool,
}

impl Pin {
    pub(crate) fn new(fingerprint: FileId) -> Arc<Self> {
        #[allow(deprecated, reason = "tonic uses ring too; the other provider is slow to build")]
        let algorithms = rustls::crypto::ring::default_provider().signature_verification_algorithms;
        Arc::new(Self { fingerprint, algorithms, mismatched: AtomicBool::new(false) })
    }

    /// Whether the last server showed another certificate. tonic reports that like any failure to
    /// connect, though waiting will not fix it.
    pub(crate) fn mismatched(&self) -> bool {
        self.mismatched.load(Relaxed)
    }
}

impl ServerCertVerifier for Pin {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        _intermediates: &[CertificateDer<'_>],
        _name: &ServerName<'_>,
        _ocsp: &[u8],
        _now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        let matches = FileId::of(certificate) == self.fingerprint;
        self.mismatched.store(!matches, Relaxed);
        let refusal = rustls::CertificateError::ApplicationVerificationFailure;
        matches.then(ServerCertVerified::assertion).ok_or(refusal.into())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
