//! The fields that the forms of connections have in common.

use reprise_model::form::{Control, FormField, choice, field};

pub fn host() -> FormField {
    field("host", "Server", Control::Text).required().address().placeholder("example.com")
}

pub fn port() -> FormField {
    field("port", "Port", Control::Port)
}

pub fn security() -> FormField {
    let ways = [("starttls", "STARTTLS"), ("tls", "TLS from the start"), ("none", "None")];
    choice("security", "Encryption", &ways).initial("starttls")
}

pub fn username() -> FormField {
    field("username", "User name", Control::Text)
}

pub fn password() -> FormField {
    field("password", "Password", Control::Text).secret()
}

pub fn folder() -> FormField {
    field("folder", "Folder", Control::Text).hint("Steps cannot leave it.")
}

pub fn certificate() -> FormField {
    let hint = "Only for a server that no public authority vouches for.";
    field("certificate", "Certificate to trust (PEM)", Control::Text).lines(4).rare().hint(hint)
}

pub fn oauth_fields() -> [FormField; 7] {
    let text = |name, label| field(name, label, Control::Text);
    [
        text("token_url", "Token address").required().address().placeholder("https://"),
        text("client_id", "Client id").required(),
        text("client_secret", "Client secret").secret(),
        text("scopes", "Scopes").hint("With spaces between them."),
        text("authorize_url", "Sign-in address").placeholder("https://").hint("Only if a person has to sign in."),
        field("secret_in_form", "Send the client's id and secret in the form, not in a header", Control::Flag).rare(),
        text("refresh_token", "Refresh token").secret().rare().hint("Signing in fills this in."),
    ]
}
