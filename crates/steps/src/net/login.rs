//! The fields that the forms of mail, SFTP and FTP servers have in common.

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
