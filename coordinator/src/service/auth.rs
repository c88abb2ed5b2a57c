//! Which token may call what.

use std::sync::Arc;

use pawl_proto::Role;
use subtle::ConstantTimeEq;
use tonic::service::Interceptor;
use tonic::{Request, Status};

use crate::storage::Secrets;

/// Lets in the admin and the given roles, and notes the caller's role in the request.
#[derive(Clone)]
pub(super) struct Guard {
    secrets: Arc<Secrets>,
    roles: &'static [Role],
}

impl Guard {
    pub(super) fn new(secrets: Arc<Secrets>, roles: &'static [Role]) -> Self {
        Self { secrets, roles }
    }
}

impl Interceptor for Guard {
    fn call(&mut self, mut request: Request<()>) -> Result<Request<()>, Status> {
        let header = request.metadata().get("authorization").map(|value| value.as_bytes());
        let shown = header.and_then(|header| header.strip_prefix(b"Bearer ")).unwrap_or_default();
        let is_shown = |role: &Role| self.secrets.token(*role).as_bytes().ct_eq(shown).into();
        let role = Role::ALL.into_iter().find(is_shown).ok_or_else(|| {
            Status::unauthenticated(
                "its token is unknown; get a join string from the data folder's join/",
            )
        })?;
        request.extensions_mut().insert(role);
        require(&request, self.roles)?;
        Ok(request)
    }
}

/// Checks that a request that a [`Guard`] let in comes from the admin or one of `roles`.
pub(super) fn require<T>(request: &Request<T>, roles: &[Role]) -> Result<(), Status> {
    match request.extensions().get::<Role>() {
        Some(role) if *role == Role::Admin || roles.contains(role) => Ok(()),
        _ => Err(Status::permission_denied(format!(
            "its token is for another role; use the join string in join/{}",
            roles[0]
        ))),
    }
}
