//! Answers each field of a request from the records.

use std::cell::RefCell;

use apollo_compiler::resolvers::{FieldError, ObjectValue, ResolveInfo, ResolvedValue};
use apollo_compiler::response::JsonMap;
use apollo_compiler::schema::Type;

use super::paging::Ranking;
use super::records::{Records, THE_APP, THE_SHOP, WAREHOUSE, given, resource_of, text};
use super::search::Search;
use super::{Admin, SCHEMA};
use crate::prelude::*;

type Resolved<'a> = Result<ResolvedValue<'a>, FieldError>;

pub(super) struct Root<'r> {
    pub(super) admin: RefCell<&'r mut Admin>,
    pub(super) name: &'r str,
    pub(super) variables: &'r JsonMap,
    /// Nothing is withheld from the shop's own staff.
    pub(super) is_for_an_app: bool,
    /// What the shop made of each search.
    pub(super) searches: RefCell<Vec<Value>>,
}

struct Object<'a, 'r> {
    root: &'a Root<'r>,
    name: String,
    /// A record's id, or the fields of something that is no record.
    source: Value,
}

impl ObjectValue for Root<'_> {
    fn type_name(&self) -> &str {
        self.name
    }

    fn resolve_field<'a>(&'a self, info: &'a ResolveInfo<'a>) -> Resolved<'a> {
        let (field, arguments, kind) = (info.field_name(), json!(info.arguments()), kind_of(info));
        self.admit(self.name, field, kind)?;
        let value = match self.name {
            "Mutation" => self.admin.borrow_mut().mutate(field, &arguments, self.idempotency_key(info)),
            _ => self.query(field, kind, &arguments),
        };
        self.complete(kind, value.map_err(|message| FieldError { message })?)
    }
}

impl ObjectValue for Object<'_, '_> {
    fn type_name(&self) -> &str {
        &self.name
    }

    fn resolve_field<'a>(&'a self, info: &'a ResolveInfo<'a>) -> Resolved<'a> {
        let (field, arguments, kind) = (info.field_name(), json!(info.arguments()), kind_of(info));
        self.root.admit(&self.name, field, kind)?;
        let value = self.value_of(field, kind, &arguments).map_err(|message| FieldError { message })?;
        // A record leaves out its empty lists, and what is false.
        let value = match (value, &info.field_definition().ty) {
            (Value::Null, Type::NonNullList(_)) => json!([]),
            (Value::Null, Type::NonNullNamed(name)) if name == "Boolean" => json!(false),
            (value, _) => value,
        };
        self.root.complete(kind, value)
    }
}

impl Object<'_, '_> {
    fn value_of(&self, field: &str, kind: &str, arguments: &Value) -> Result<Value, String> {
        let records = &self.root.admin.borrow().records;
        let mut value = records.field_with(records.behind(&self.source), field, arguments);
        if let Some(resource) = kind.strip_suffix("Connection") {
            let search = match arguments["query"].as_str() {
                Some(query) => self.root.search(records, field, resource, query)?,
                None => Search::default(),
            };
            return Ranking::of_list(records, &value, text(&arguments["sortKey"])).page(records, &search, arguments);
        }
        if let (Some(list), Some(first)) = (value.as_array_mut(), arguments["first"].as_u64()) {
            list.truncate(first as usize);
        }
        Ok(value)
    }
}

impl Root<'_> {
    fn query(&self, field: &str, kind: &str, arguments: &Value) -> Result<Value, String> {
        let Admin { records, rankings, .. } = &mut **self.admin.borrow_mut();
        let id = &arguments["id"];
        match (field, kind.strip_suffix("Connection")) {
            (_, Some(resource)) => {
                let search = self.search(records, field, resource, text(&arguments["query"]))?;
                let resource = if resource == "Event" { "BasicEvent" } else { resource };
                rankings.of(records, resource, text(&arguments["sortKey"])).page(records, &search, arguments)
            }
            ("shop", _) => Ok(THE_SHOP.into()),
            ("currentAppInstallation", _) => Ok(THE_APP.into()),
            ("location", _) if id.is_null() => Ok(WAREHOUSE.into()),
            ("codeDiscountNodeByCode", _) => {
                Ok(records.discount_with(&arguments["code"]).map(|it| it["id"].clone()).into())
            }
            ("orderPaymentStatus", _) => Ok(records.charge_with(&arguments["paymentReferenceId"]).cloned().into()),
            ("node", _) => Ok(node(records, id)),
            ("nodes", _) => Ok(given(&arguments["ids"]).iter().map(|id| node(records, id)).collect()),
            _ if resource_of(id) == kind => Ok(id.clone()),
            _ => Err(format!("Invalid id: {id}")),
        }
    }

    fn search(&self, records: &Records, field: &str, resource: &str, query: &str) -> Result<Search, String> {
        let search = Search::read(records, resource, query)?;
        let mut report = json!({ "path": [field], "query": query });
        if !search.warnings.is_empty() {
            report["warnings"] = json!(search.warnings);
        }
        self.searches.borrow_mut().extend((!query.is_empty()).then_some(report));
        Ok(search)
    }

    fn admit(&self, owner: &str, field: &str, returns: &str) -> Result<(), FieldError> {
        let denial = self.admin.borrow().records.ways.denial(owner, field, returns).filter(|_| self.is_for_an_app);
        denial.map_or(Ok(()), |message| Err(FieldError { message }))
    }

    fn complete<'a>(&'a self, kind: &str, value: Value) -> Resolved<'a> {
        let is_leaf = SCHEMA.types.get(kind).is_none_or(|kind| kind.is_leaf());
        let name = match value {
            Value::Null => return Ok(ResolvedValue::null()),
            Value::Array(list) if kind != "JSON" => {
                let list: Vec<_> = list.into_iter().map(|item| self.complete(kind, item)).collect();
                return Ok(ResolvedValue::List(Box::new(list.into_iter())));
            }
            leaf if is_leaf => return Ok(ResolvedValue::leaf(leaf)),
            Value::Object(_) => value["__typename"].as_str().unwrap_or(kind),
            _ if self.admin.borrow().records.at(&value).is_null() => return Ok(ResolvedValue::null()),
            _ => resource_of(&value),
        };
        Ok(ResolvedValue::object(Object { root: self, name: name.to_owned(), source: value }))
    }

    fn idempotency_key(&self, info: &ResolveInfo<'_>) -> Option<String> {
        let key = info.field_selections().first()?.directives.get("idempotent")?.specified_argument_by_name("key")?;
        let variable = key.as_variable().and_then(|name| self.variables.get(name.as_str())?.as_str());
        variable.or(key.as_str()).map(str::to_owned)
    }
}

fn node(records: &Records, id: &Value) -> Value {
    let is_shown = SCHEMA.is_subtype("Node", resource_of(id)) && records.is_listed(records.at(id));
    if is_shown { id.clone() } else { records.quantity_with_id(id).into() }
}

fn kind_of<'a>(info: &ResolveInfo<'a>) -> &'a str {
    info.field_selections().first().map_or("", |field| field.ty().inner_named_type())
}
