//! Which token may call what.

use std::sync::Arc;

use pawl_proto::Role;
use tonic::service::Interceptor;
use tonic::{Request, Status};

use super::connections::Quotas;
use crate::keyring::{Caller, Keyring};

/// Lets in the admin and the given roles, and notes the caller in the request.
#[derive(Clone)]
pub(super) struct Guard {
    keyring: Arc<Keyring>,
    quotas: Quotas,
    roles: &'static [Role],
}

impl Guard {
    pub(super) fn new(keyring: Arc<Keyring>, quotas: Quotas, roles: &'static [Role]) -> Self {
        Self { keyring, quotas, roles }
    }
}

impl Interceptor for Guard {
    fn call(&mut self, mut request: Request<()>) -> Result<Request<()>, Status> {
        let header = request.metadata().get("authorization").map(|value| value.as_bytes());
        let shown = header.and_then(|header| header.strip_prefix(b"Bearer ")).unwrap_or_default();
        let caller = self.keyring.identify(shown).ok_or_else(unknown_token)?;
        self.quotas.admit(&request, &caller)?;
        request.extensions_mut().insert(caller);
        require(&request, self.roles)?;
        Ok(request)
    }
}

pub(super) fn unknown_token() -> Status {
    Status::unauthenticated(
        "its token is unknown or revoked; `pawl admin join` gives a join string",
    )
}

/// Checks that a request that a [`Guard`] let in comes from the admin or one of `roles`.
pub(super) fn require<T>(request: &Request<T>, roles: &[Role]) -> Result<Caller, Status> {
    match request.extensions().get::<Caller>() {
        Some(caller) if caller.role == Role::Admin || roles.contains(&caller.role) => {
            Ok(caller.clone())
        }
        _ => Err(Status::permission_denied(format!(
            "its token is for another role; `pawl admin join {}` gives the right join string",
            roles[0]
        ))),
    }
}
