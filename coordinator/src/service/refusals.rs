//! The gRPC code of each refusal. Clients end on `PERMISSION_DENIED` and `FAILED_PRECONDITION`, give
//! up the one request on `INVALID_ARGUMENT` and `NOT_FOUND`, and repeat it on any other.

use tonic::{Code, Status};

use crate::actor::Declined;
use crate::core::Refusal;

impl From<Refusal> for Status {
    fn from(refusal: Refusal) -> Self {
        let code = match refusal {
            Refusal::Quarantined { .. } => Code::PermissionDenied,
            Refusal::OtherRun(_) => Code::FailedPrecondition,
            Refusal::UnknownWorker(_)
            | Refusal::UnknownGeneration(_)
            | Refusal::UnknownMatch(_)
            | Refusal::UnknownTest(_) => Code::NotFound,
            Refusal::NeverLeased(_)
            | Refusal::NeverChampion(_)
            | Refusal::AlreadyChampion(_)
            | Refusal::TooManySubmissions(_)
            | Refusal::MatchOutOfRange { .. }
            | Refusal::InvalidSprt(_)
            | Refusal::TooManyTests(_)
            | Refusal::TestHasEnded(_)
            | Refusal::TestIsOpen(_)
            | Refusal::TestHasOtherEngine(_)
            | Refusal::NotInTest(..)
            | Refusal::LacksEngines(_) => Code::InvalidArgument,
        };
        Self::new(code, refusal.to_string())
    }
}

impl From<Declined> for Status {
    fn from(declined: Declined) -> Self {
        match declined {
            Declined::Refused(refusal) => refusal.into(),
            Declined::Invalid(why) => Self::invalid_argument(why),
            Declined::UnknownRun(_) => Self::not_found(declined.to_string()),
            Declined::Fatal(error) => Self::unavailable(error.to_string()),
        }
    }
}
