//! `reprise privacy`.

use crate::input::Consent;
use crate::prelude::*;
use crate::view::{label, time};

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the privacy requests, and how each stands
    List(Listing),
    /// Save what Reprise holds about a customer, as JSON
    Export {
        #[command(flatten)]
        customer: Customer,
        /// The file to write
        #[arg(long, value_name = "FILE")]
        to: PathBuf,
    },
    /// Erase what Reprise holds about a customer, for good
    #[command(mut_arg("yes", |yes| yes.help("Erase without asking")))]
    Erase {
        #[command(flatten)]
        customer: Customer,
        #[command(flatten)]
        consent: Consent,
    },
    /// Mark a request as dealt with
    Close { id: Uuid },
}

#[derive(clap::Args)]
pub struct Customer {
    /// Their Shopify id or their email address
    customer: String,
    /// The shop whose customer they are [default: the connected one]
    #[arg(long)]
    shop: Option<String>,
}

impl From<Customer> for WhichCustomer {
    fn from(Customer { customer, shop }: Customer) -> Self {
        Self { customer, shop }
    }
}

impl Command {
    pub async fn execute(self, client: Client, output: Output) -> Result<ExitCode> {
        match self {
            Self::List(listing) => {
                let page = async |paging: &_| client.privacy_requests(&PrivacyFilter::default(), paging).await;
                listing.show(output, page, list).await
            }
            Self::Export { customer, to } => {
                let request = client.request_customer_data(&customer.into()).await?;
                client.save_customer_data(request.id, &to).await?;
                let next = format!("Once they have their answer: reprise privacy close {}", request.id);
                output.show(&request, |_| Text::of(format_args!("Saved {}. {next}", to.display())))
            }
            Self::Erase { customer, consent } => {
                let which = customer.into();
                output::note(client.known_customer(&which).await?.summary);
                consent.to_erase()?;
                let request = client.erase_customer(&which).await?;
                output
                    .show(&request, |_| Text::of("The erasure has begun. “reprise privacy list” shows how it stands."))
            }
            Self::Close { id } => output.show(&client.close_privacy_request(id).await?, |_| Text::of("Closed.")),
        }
    }
}

fn list(requests: &[PrivacyRequest]) -> Text {
    let rows = requests.iter().map(|request| {
        let subject = request.subject.clone().unwrap_or_else(|| label(request.kind));
        [label(request.state), subject, request.shop.clone(), time(request.received_at), request.id.to_string()]
    });
    Text::table(["STATE", "REQUEST", "SHOP", "RECEIVED", "ID"], rows, "No privacy requests.")
}
