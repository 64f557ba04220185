use crate::actions::prelude::*;

const SET: &str = "mutation SetProductStatus($id: ID!, $status: ProductStatus!) {
  productUpdate(product: { id: $id, status: $status }) { userErrors { field message } }
}";

register_action!(Action {
    name: "set_product_status",
    label: "Set a product's status",
    description: "Puts a product on sale, or takes it off.",
    listed: (Subject::Products, 1),
    form: {
        let statuses = [("ACTIVE", "Active"), ("DRAFT", "Draft"), ("UNLISTED", "Unlisted"), ("ARCHIVED", "Archived")];
        vec![subject("Product", &["Product"]), choice("status", "Status", "Drafts cannot be bought.", &statuses)]
    },
    graphql: [SET],
    outputs: ["id", "status"],
    sets: &["status", "published_at"],
    plan: |_, fields, [set]| Box::pin(async move {
        let says = format!("Make {} {}", named(&fields["id"]), text_of(&fields["status"]).to_lowercase());
        Ok(Plan::new([&fields["id"], &fields["status"]]).write(&set, fields, says))
    }),
});
