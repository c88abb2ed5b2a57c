//! Which token may call what.

use std::sync::Arc;

use futures_util::{StreamExt, stream};
use pawl_proto::v1::Holder;
use pawl_proto::{Role, check_name};
use tokio_stream::Stream;
use tonic::service::Interceptor;
use tonic::{Request, Response, Status};

use super::connections::Quotas;
use super::{Replies, Reply, Service};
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

fn unknown_token() -> Status {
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

impl Service {
    /// Answers `request` with `items`, until its token is revoked or replaced.
    pub(super) fn stream<R, T: Send + 'static>(
        &self,
        request: &Request<R>,
        items: impl Stream<Item = Result<T, Status>> + Send + 'static,
    ) -> Reply<Replies<T>> {
        let caller = require(request, &Role::ALL)?;
        let keyring = self.keyring.clone();
        let is_shut_out = {
            let caller = caller.clone();
            let keyring = keyring.clone();
            async move { keyring.shuts_out(&caller).await }
        };
        let ending = stream::once(async move { keyring.still_admits(&caller) })
            .filter_map(async |is_admitted| (!is_admitted).then(|| Err(unknown_token())));
        Ok(Response::new(Box::pin(items.take_until(is_shut_out).chain(ending))))
    }

    /// The message of `request`, and its holder under the name that the caller's token allows.
    pub(super) fn signed<T>(
        &self,
        request: Request<T>,
        holder_in: impl FnOnce(&mut T) -> Option<Holder>,
    ) -> Result<(T, Holder), Status> {
        let caller = require(&request, &Role::ALL)?;
        let mut message = request.into_inner();
        let mut holder = holder_in(&mut message).unwrap_or_default();
        match caller.machine {
            Some(name) => holder.name = name,
            None if caller.role == Role::Worker
                && !caller.is_own
                && self.keyring.is_machine(&holder.name) =>
            {
                return Err(Status::permission_denied(format!(
                    "{} has a join string of its own; use that, or another --name",
                    holder.name
                )));
            }
            None => {}
        }
        check_name(&holder.name).map_err(|error| Status::invalid_argument(error.to_string()))?;
        Ok((message, holder))
    }
}
