//! Reads `#[operation(…)]` and the function under it.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Attribute, Error, FnArg, GenericArgument, Ident, ItemFn, LitStr, Meta, Pat, PatType, PathArguments};
use syn::{Result, ReturnType, Token, Type, parenthesized};

pub type Areas = Punctuated<Ident, Token![,]>;

pub struct Options {
    pub method: Ident,
    pub path: LitStr,
    pub role: Ident,
    pub reads: Option<Areas>,
    pub keyed: bool,
    pub not_in_window: bool,
    pub wrapped: bool,
    pub id: Option<LitStr>,
    answer: Option<Type>,
    content: Option<TokenStream>,
}

pub struct Operation {
    pub options: Options,
    /// As it was written, without the attributes of its parameters.
    pub function: ItemFn,
    pub parameters: Vec<Parameter>,
    pub answer: Answer,
}

pub struct Parameter {
    pub name: Ident,
    pub ty: Type,
    pub place: Place,
    pub by_value: bool,
}

pub enum Place {
    Path,
    OneOfQuery,
    Query,
    Filter,
    Body,
    FieldOf(Type),
    Raw(Type),
    Upload,
}

pub enum Answer {
    Nothing,
    Json(Box<Type>),
    JsonText,
    Download(TokenStream),
}

impl Parse for Options {
    fn parse(input: ParseStream) -> Result<Self> {
        let (method, path, _) = (input.parse()?, input.parse()?, input.parse::<Token![,]>()?);
        if input.parse::<Ident>()? != "role" {
            return Err(input.error("`role = …` comes after the path"));
        }
        let mut options = Self {
            method,
            path,
            role: value(input)?,
            reads: None,
            keyed: false,
            not_in_window: false,
            wrapped: false,
            id: None,
            answer: None,
            content: None,
        };
        while input.parse::<Option<Token![,]>>()?.is_some() && !input.is_empty() {
            let (option, inside): (Ident, _);
            option = input.parse()?;
            match option.to_string().as_str() {
                "keyed" => options.keyed = true,
                "not_in_window" => options.not_in_window = true,
                "wrapped" => options.wrapped = true,
                "id" => options.id = Some(value(input)?),
                "answer" => options.answer = Some(value(input)?),
                "reads" => {
                    parenthesized!(inside in input);
                    options.reads = Some(Areas::parse_terminated(&inside)?);
                }
                "content" => {
                    parenthesized!(inside in input);
                    options.content = Some(inside.parse()?);
                }
                _ => return Err(Error::new_spanned(option, "there is no such option")),
            }
        }
        Ok(options)
    }
}

fn value<T: Parse>(input: ParseStream) -> Result<T> {
    input.parse::<Token![=]>().and_then(|_| input.parse())
}

impl Operation {
    pub fn read(mut options: Options, mut function: ItemFn) -> Result<Self> {
        let refuse = |message| Err(Error::new_spanned(&options.path, message));
        if options.method == "GET" && options.reads.is_none() {
            return refuse("a GET says what it reads: add `reads(…)`");
        }
        if options.keyed && (options.method != "POST" || options.reads.is_some()) {
            return refuse("only a POST that changes something takes an idempotency key");
        }
        let parameters = function.sig.inputs.iter_mut().skip(1).map(Parameter::read).collect::<Result<Vec<_>>>()?;
        let path = options.path.value();
        let in_path = parameters.iter().filter(|it| matches!(it.place, Place::Path));
        if !in_path.map(|it| format!("{{{}}}", it.name)).eq(path.split('/').filter(|part| part.starts_with('{'))) {
            return refuse("the parameters without an attribute must be those of the path, in its order");
        }
        let returned = match &function.sig.output {
            ReturnType::Type(_, result) => inside(result, "Result"),
            ReturnType::Default => None,
        };
        let Some(returned) = returned else { return refuse("an operation returns `Result<…>`") };
        let answer = match (returned.to_token_stream().to_string().as_str(), options.content.take()) {
            ("()", _) => Answer::Nothing,
            ("JsonText", _) => Answer::JsonText,
            ("Download", Some(content)) => Answer::Download(content),
            ("Download", None) => return refuse("a download says what it is: add `content(…)`"),
            _ => Answer::Json(options.answer.take().unwrap_or_else(|| returned.clone()).into()),
        };
        let operation = Self { options, function, parameters, answer };
        if operation.docs().is_empty() {
            return Err(Error::new_spanned(operation.name(), "an operation has a doc comment, which OpenAPI shows"));
        }
        Ok(operation)
    }

    pub fn name(&self) -> &Ident {
        &self.function.sig.ident
    }

    pub fn docs(&self) -> Vec<&Attribute> {
        self.function.attrs.iter().filter(|attribute| attribute.path().is_ident("doc")).collect()
    }
}

impl Parameter {
    fn read(input: &mut FnArg) -> Result<Self> {
        let FnArg::Typed(PatType { attrs, pat, ty, .. }) = input else {
            return Err(Error::new_spanned(input, "an operation is not a method"));
        };
        let Pat::Ident(name) = &**pat else { return Err(Error::new_spanned(pat, "a parameter is a plain name")) };
        let mut parameter = Self { name: name.ident.clone(), ty: (**ty).clone(), place: Place::Path, by_value: false };
        let Some(attribute) = attrs.pop() else { return Ok(parameter) };
        parameter.by_value = matches!(&attribute.meta, Meta::List(list) if list.tokens.to_string() == "by_value");
        parameter.place = match attribute.path().require_ident()?.to_string().as_str() {
            "query" if inside(ty, "Option").is_some() => Place::OneOfQuery,
            "query" => Place::Query,
            "filter" => Place::Filter,
            "body" => Place::Body,
            "field_of" => Place::FieldOf(attribute.parse_args()?),
            "raw" => Place::Raw(attribute.parse_args()?),
            "upload" => Place::Upload,
            _ => return Err(Error::new_spanned(attribute, "a parameter cannot travel like this")),
        };
        Ok(parameter)
    }
}

/// The `T` of `wrapper<T>`.
fn inside<'a>(ty: &'a Type, wrapper: &str) -> Option<&'a Type> {
    let Type::Path(ty) = ty else { return None };
    match &ty.path.segments.last().filter(|last| last.ident == wrapper)?.arguments {
        PathArguments::AngleBracketed(list) => match list.args.first()? {
            GenericArgument::Type(inner) => Some(inner),
            _ => None,
        },
        _ => None,
    }
}
