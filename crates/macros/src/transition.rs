//! Hands the body of a store's method to the journal's writer.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Error, FnArg, ImplItemFn, Result};

pub fn wrap(locks: &TokenStream, ImplItemFn { attrs, vis, mut sig, block, .. }: ImplItemFn) -> Result<TokenStream> {
    let mut inputs = std::mem::take(&mut sig.inputs).into_iter();
    let (Some(store), Some(FnArg::Typed(tx))) = (inputs.next(), inputs.next()) else {
        return Err(Error::new_spanned(sig.ident, "a transition takes `&self`, and then `tx: &mut Tx`"));
    };
    sig.inputs = [store].into_iter().chain(inputs).collect();
    let under = (!locks.is_empty()).then(|| quote!(.under(#locks)));
    Ok(quote!(#(#attrs)* #vis #sig { self.db #under .write(move |#tx| Box::pin(async move #block)).await }))
}
