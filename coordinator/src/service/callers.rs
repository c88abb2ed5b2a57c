//! Tying requests and streams to the token that their caller has shown.

use futures_util::{StreamExt, stream};
use pawl_proto::v1::Holder;
use pawl_proto::{Role, check_name};
use tokio_stream::Stream;
use tonic::{Request, Response, Status};

use super::auth::{require, unknown_token};
use super::{Replies, Reply, Service};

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
