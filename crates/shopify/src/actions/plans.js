// What each ready-made action does. An action yields the reads that it needs and returns its writes, so every
// read comes before the first write, and no worker is held while Shopify answers. The engine calls this again
// with each new answer, and the action is replayed up to there.

export default function ({ action, fields, answers }) {
  try {
    const running = ACTIONS[action](fields);
    if (running.plan) return running;
    let step = running.next();
    for (const answer of answers) step = running.next(answer);
    return step.done ? step.value : { read: step.value };
  } catch (error) {
    if (error instanceof Refusal) return { [error.kind]: error.message };
    throw error;
  }
}

class Refusal extends Error {
  kind = "refuse";
}

class NoRecord extends Refusal {
  kind = "no_record";
}

/** `name` is an operation in calls.graphql. */
const call = (name, variables, says) => ({ call: name, variables, says });
const plan = (output, ...writes) => ({ plan: { output, writes: writes.filter(Boolean) } });

/** "draft order 12" for gid://shopify/DraftOrder/12. */
function named(id) {
  const [resource, number] = id.split("/").slice(-2);
  return `${resource.replace(/\B[A-Z]/g, " $&").toLowerCase()} ${number}`;
}

function* read(name, variables) {
  const [found] = Object.values(yield call(name, variables, `The ${named(variables.id)}`));
  if (!found) throw new NoRecord(`The shop has no ${named(variables.id)}, or does not let this app see it.`);
  return found;
}

function* writeNote(reading, writing, { id, note, mode }) {
  const before = (yield* read(reading, { id })).note ?? "";
  const isThere = `\n${before}\n`.includes(`\n${note}\n`);
  const added = isThere ? before : `${before}\n${note}`;
  const after = mode === "replace" || before === "" ? note : added;
  return plan(
    { id, note: after },
    after !== before && call(writing, { id, note: after }, `Write the note of ${named(id)}`),
  );
}

function* changeOrder(name, variables, verb, isDone) {
  const order = yield* read("ReadOrder", { id: variables.id });
  return plan({ id: variables.id, name: order.name }, !isDone(order) && call(name, variables, `${verb} ${order.name}`));
}

/** Shopify splits an order into fulfillment orders, one for each place that ships a part of it. */
function* readShipments(id) {
  const shipments = [];
  for (let after = null; ;) {
    const { name, fulfillmentOrders } = yield* read("ReadShipments", { id, after });
    shipments.push(...fulfillmentOrders.nodes);
    if (!fulfillmentOrders.pageInfo.hasNextPage) return { name, shipments };
    after = fulfillmentOrders.pageInfo.endCursor;
  }
}

function* findItem(item) {
  if (item.startsWith("gid://shopify/InventoryItem/")) return item;
  const search = `sku:"${item.replace(/["\\]/g, "\\$&")}"`;
  const found = [];
  for (let after = null, more = true; more;) {
    const { inventoryItems } = yield call("FindItems", { search, after }, `The item with the SKU ${item}`);
    // The search also finds SKUs that merely resemble it.
    found.push(...inventoryItems.nodes.filter(({ sku }) => sku === item));
    ({ hasNextPage: more, endCursor: after } = inventoryItems.pageInfo);
  }
  if (found.length === 0) throw new Refusal(`No item in the shop has the SKU “${item}”.`);
  if (found.length > 1) throw new Refusal(`${found.length} items have the SKU “${item}”. Use an inventory item's id.`);
  return found[0].id;
}

function* readStock({ item, location }) {
  const id = yield* findItem(item);
  const stock = yield* location ? read("ReadStockAt", { id, location }) : read("ReadStock", { id });
  if (!stock.tracked) throw new Refusal(`The shop does not track the stock of ${item}.`);
  const [level, another] = location ? [stock.inventoryLevel] : stock.inventoryLevels.nodes;
  if (!level) throw new Refusal(`${item} is not stocked at ${location ? named(location) : "any location"}.`);
  if (another) throw new Refusal(`${item} is stocked at several locations. Fill in “Location”.`);
  return {
    place: { inventoryItemId: id, locationId: level.location.id },
    output: { id, location: level.location.id },
    available: level.quantities[0].quantity,
  };
}

const ACTIONS = {
  add_tags: (fields) =>
    plan(fields, call("AddTags", fields, `Add ${fields.tags.join(", ")} to the tags of ${named(fields.id)}`)),

  remove_tags: (fields) =>
    plan(fields, call("RemoveTags", fields, `Remove ${fields.tags.join(", ")} from the tags of ${named(fields.id)}`)),

  set_order_note: (fields) => writeNote("ReadOrder", "SetOrderNote", fields),

  set_customer_note: (fields) => writeNote("ReadCustomer", "SetCustomerNote", fields),

  set_metafield({ id, namespace, key, value, type }) {
    const metafield = { ownerId: id, namespace, key, value, ...(type && { type }) };
    return plan({ id, value }, call("SetMetafield", { metafield }, `Set ${namespace}.${key} of ${named(id)}`));
  },

  delete_metafield({ id, namespace, key }) {
    const metafield = { ownerId: id, namespace, key };
    return plan({ id }, call("DeleteMetafield", { metafield }, `Delete ${namespace}.${key} of ${named(id)}`));
  },

  cancel_order: (fields) => changeOrder("CancelOrder", fields, "Cancel order", (order) => order.cancelledAt),

  close_order: (fields) => changeOrder("CloseOrder", fields, "Close order", (order) => order.closed),

  reopen_order: (fields) => changeOrder("ReopenOrder", fields, "Reopen order", (order) => !order.closed),

  mark_order_paid: (fields) =>
    changeOrder("MarkOrderPaid", fields, "Record the payment of", (order) => order.displayFinancialStatus === "PAID"),

  *hold_fulfillment({ id, reason, note }) {
    const { name, shipments } = yield* readShipments(id);
    if (shipments.length === 0) {
      return { not_yet: `Shopify has not yet decided where order ${name} ships from, or does not let this app see it` };
    }
    const hold = { reason, reasonNotes: note, handle: `reprise-${reason.toLowerCase()}` };
    const isHeld = (shipment) =>
      shipment.fulfillmentHolds.some((it) => it.heldByRequestingApp && it.handle === hold.handle);
    const open = shipments.filter((it) => !isHeld(it) && it.supportedActions.some(({ action }) => action === "HOLD"));
    if (open.length === 0 && !shipments.some(isHeld)) {
      throw new Refusal(`No part of order ${name} can be held. It may be shipped or canceled already.`);
    }
    return plan(
      { id, name },
      ...open.map((it) => call("HoldShipment", { id: it.id, hold }, `Hold ${named(it.id)} of ${name}`)),
    );
  },

  *release_fulfillment({ id, holds: which }) {
    const { name, shipments } = yield* readShipments(id);
    const releases = shipments.map((shipment) => {
      const holds = shipment.fulfillmentHolds
        .filter((it) => which === "all" || it.heldByRequestingApp)
        .map((it) => it.id);
      return (
        holds.length > 0 &&
        call("ReleaseShipment", { id: shipment.id, holds }, `Release ${named(shipment.id)} of ${name}`)
      );
    });
    return plan({ id, name }, ...releases);
  },

  *adjust_inventory({ change, reason, ...fields }) {
    const { place, output } = yield* readStock(fields);
    // A change by so many is right whatever was sold since the read.
    const input = { name: "available", reason, changes: [{ ...place, delta: change, changeFromQuantity: null }] };
    const says = `${change > 0 ? "Raise" : "Lower"} the stock of ${fields.item} by ${Math.abs(change)}`;
    return plan({ ...output, change }, change !== 0 && call("AdjustStock", { input }, says));
  },

  *set_inventory({ quantity, reason, ...fields }) {
    const { place, output, available } = yield* readStock(fields);
    const input = { name: "available", reason, quantities: [{ ...place, quantity, changeFromQuantity: available }] };
    const says = `Set the stock of ${fields.item} from ${available} to ${quantity}`;
    return plan(
      { ...output, before: available, quantity },
      quantity !== available && call("SetStock", { input }, says),
    );
  },

  set_product_status: (fields) =>
    plan(fields, call("SetProductStatus", fields, `Make ${named(fields.id)} ${fields.status.toLowerCase()}`)),
};
