//! What the dashboard calls.

use pawl_proto::v1::admin_server::Admin;
use pawl_proto::v1::{Status, StatusRequest};
use tokio_stream::StreamExt;
use tokio_stream::wrappers::WatchStream;
use tonic::{Request, Response};

use super::{Replies, Reply, Service};

#[tonic::async_trait]
impl Admin for Service {
    type WatchStatusStream = Replies<Status>;

    async fn get_status(&self, _: Request<StatusRequest>) -> Reply<Status> {
        Ok(Response::new(Status::clone(&self.status.borrow())))
    }

    async fn watch_status(&self, _: Request<StatusRequest>) -> Reply<Replies<Status>> {
        let changes = WatchStream::new(self.status.clone());
        Ok(Response::new(Box::pin(changes.map(|status| Ok(Status::clone(&status))))))
    }
}
