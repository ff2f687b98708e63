//! Makes chosen requests to a stand-in go wrong.

use std::sync::Arc;

use axum::{
    Router,
    body::Body,
    extract::Request,
    http::{StatusCode, header},
    middleware::{Next, from_fn},
    response::{IntoResponse, Response},
};
use parking_lot::Mutex;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HttpFault {
    Status(u16),
    Hang,
    /// The connection ends half-way through the reply.
    Cut,
    /// The request has its effect, and a gateway answers 502.
    LostReply,
    /// From this request on.
    Revoked,
}

impl HttpFault {
    pub const ALL: [Self; 6] =
        [Self::Status(429), Self::Status(500), Self::Hang, Self::Cut, Self::LostReply, Self::Revoked];
}

#[derive(Clone, Default)]
pub struct Faults(Arc<Mutex<Plan>>);

#[derive(Default)]
struct Plan {
    requests: usize,
    /// The number of the request that is to fail, and how.
    next: Option<(usize, HttpFault)>,
    /// How many requests later it strikes again, if it does.
    period: Option<usize>,
}

impl Faults {
    /// Lets this many more requests through, and fails the next. It takes the place of any earlier fault.
    pub fn fail_after(&self, requests: usize, fault: HttpFault) {
        let plan = &mut *self.0.lock();
        (plan.next, plan.period) = (Some((plan.requests + requests, fault)), None);
    }

    /// Lets `first` requests through, and then fails one in every `period`.
    pub fn fail_every(&self, first: usize, period: usize, fault: HttpFault) {
        self.fail_after(first, fault);
        self.0.lock().period = Some(period);
    }

    /// Ends the fault, and says whether its request had come.
    pub fn mend(&self) -> bool {
        let plan = &mut *self.0.lock();
        plan.next.take().is_some_and(|(number, _)| plan.requests > number)
    }

    pub fn requests(&self) -> usize {
        self.0.lock().requests
    }

    pub fn around(&self, router: Router) -> Router {
        let faults = self.clone();
        router.layer(from_fn(move |request, next| answer(faults.count(), request, next)))
    }

    fn count(&self) -> Option<HttpFault> {
        let plan = &mut *self.0.lock();
        plan.requests += 1;
        let (number, fault) = plan.next?;
        let since = plan.requests.checked_sub(number + 1)?;
        let recurs = fault == HttpFault::Revoked || plan.period.is_some_and(|period| since % period == 0);
        (since == 0 || recurs).then_some(fault)
    }
}

async fn answer(fault: Option<HttpFault>, request: Request, next: Next) -> Response {
    match fault {
        None => next.run(request).await,
        Some(HttpFault::Status(status)) => StatusCode::from_u16(status).expect("a status").into_response(),
        Some(HttpFault::Hang) => std::future::pending().await,
        Some(HttpFault::Cut) => {
            let (head, body) = next.run(request).await.into_parts();
            let whole = axum::body::to_bytes(body, usize::MAX).await.expect("a body in memory");
            let chunks = [Ok(whole.slice(..whole.len() / 2)), Err(std::io::Error::other("cut"))];
            Response::from_parts(head, Body::from_stream(futures::stream::iter(chunks)))
        }
        Some(HttpFault::LostReply) => {
            next.run(request).await;
            StatusCode::BAD_GATEWAY.into_response()
        }
        Some(HttpFault::Revoked) => unauthorized(),
    }
}

pub(crate) fn unauthorized() -> Response {
    (StatusCode::UNAUTHORIZED, [(header::WWW_AUTHENTICATE, "Basic realm=\"stand-in\"")]).into_response()
}
