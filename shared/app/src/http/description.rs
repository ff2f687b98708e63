//! What `/openapi.json` says of every route alike.

use utoipa::openapi::{
    Content, Info, OpenApi, Ref, ResponseBuilder,
    security::{Http, HttpAuthScheme, SecurityRequirement, SecurityScheme},
};

pub(super) fn complete(mut api: OpenApi) -> OpenApi {
    api.info = Info::new("Shopwright", env!("CARGO_PKG_VERSION"));
    let key = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    api.components.get_or_insert_default().add_security_scheme("key", key);
    api.security = Some(vec![SecurityRequirement::new("key", [""; 0])]);

    let problem = ResponseBuilder::new()
        .description("An error, with a stable code and a next step")
        .content("application/json", Content::new(Some(Ref::from_schema_name("Problem"))))
        .build();
    for path in api.paths.paths.values_mut() {
        for operation in
            [&mut path.get, &mut path.post, &mut path.put, &mut path.delete].into_iter().flatten()
        {
            operation.responses.responses.insert("default".into(), problem.clone().into());
        }
    }
    api
}
