//! The rate limit for visitors without a token. Their reads share a budget of time, so the
//! coordinator spends at most a quarter of its time on them.

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use parking_lot::Mutex;
use tokio::sync::Semaphore;

use crate::problem::Problem;

/// The budget grows by this share of the time that passes, up to the burst.
const SHARE: f64 = 0.25;
const BURST: Duration = Duration::from_secs(10);
/// The reads that may be waiting their turn, or having it.
const MAX_READS: usize = 64;
const RETRY_SECONDS: &str = "5";

pub(crate) struct RateLimit {
    queue: Arc<Semaphore>,
    /// One read is served at a time.
    turn: Semaphore,
    budget: Mutex<Budget>,
}

struct Budget {
    /// It is negative after a read that took more than there was.
    seconds: f64,
    at: Instant,
}

impl Budget {
    /// Charges `spent` to the budget, and returns the seconds that are left.
    fn spend(&mut self, spent: Duration, now: Instant) -> f64 {
        let earned = SHARE * (now - self.at).as_secs_f64();
        self.seconds = (self.seconds + earned).min(BURST.as_secs_f64()) - spent.as_secs_f64();
        self.at = now;
        self.seconds
    }
}

impl Default for RateLimit {
    fn default() -> Self {
        Self {
            queue: Arc::new(Semaphore::new(MAX_READS)),
            turn: Semaphore::new(1),
            budget: Mutex::new(Budget { seconds: BURST.as_secs_f64(), at: Instant::now() }),
        }
    }
}

impl RateLimit {
    /// Answers with `read`, unless the budget is spent or too many are waiting.
    pub(crate) async fn serve(
        self: Arc<Self>,
        read: impl Future<Output = Response> + Send + 'static,
    ) -> Response {
        let Ok(place) = self.queue.clone().try_acquire_owned() else { return refusal() };
        // It is a task of its own, so that hanging up does not escape the charge.
        let served = tokio::spawn(async move {
            let _place = place;
            let _turn = self.turn.acquire().await;
            let began = Instant::now();
            if self.budget.lock().spend(Duration::ZERO, began) <= 0.0 {
                return refusal();
            }
            let response = read.await;
            self.budget.lock().spend(began.elapsed(), Instant::now());
            response
        });
        served.await.unwrap_or_else(|_| Problem::out_of_reach().into_response())
    }
}

fn refusal() -> Response {
    let why = "watchers without a token have asked for too much; try again shortly, or log in";
    ([(header::RETRY_AFTER, RETRY_SECONDS)], Problem::new(StatusCode::TOO_MANY_REQUESTS, why))
        .into_response()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_that_never_stop_get_their_share_of_the_time_and_no_more() {
        let start = Instant::now();
        let read = Duration::from_millis(300);
        let mut budget = Budget { seconds: BURST.as_secs_f64(), at: start };
        let mut served = Duration::ZERO;
        for tick in 0..10_000 {
            let now = start + read * tick;
            if budget.spend(Duration::ZERO, now) > 0.0 {
                budget.spend(read, now + read);
                served += read;
            }
        }
        assert!((750.0..762.0).contains(&served.as_secs_f64()), "{served:?} of 3,000 s");
    }

    #[tokio::test]
    async fn a_read_is_refused_at_once_when_the_budget_is_spent_or_the_queue_is_full() {
        let read = async || StatusCode::OK.into_response();
        let rate_limit = Arc::new(RateLimit::default());
        assert_eq!(rate_limit.clone().serve(read()).await.status(), 200);

        let queue = rate_limit.queue.clone().try_acquire_many_owned(MAX_READS as u32).unwrap();
        assert_eq!(rate_limit.clone().serve(read()).await.status(), 429);
        drop(queue);
        rate_limit.budget.lock().spend(1000 * BURST, Instant::now());
        let refused = rate_limit.serve(read()).await;
        assert_eq!(refused.status(), 429);
        assert!(refused.headers().contains_key(header::RETRY_AFTER));
    }
}
