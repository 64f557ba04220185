// A real authorisation server for the end-to-end tests, with one API behind it. It is here because this folder has
// the project's Node packages. It prints its address, and ends when its standard input does.
import { once } from "node:events";
import { createServer } from "node:http";
import process from "node:process";

import Provider from "oidc-provider";

const server = createServer().listen(0, "127.0.0.1");
await once(server, "listening");
const origin = `http://127.0.0.1:${server.address().port}`;

const client = { client_secret: "the client's secret: 100% +&", scope: "orders offline_access openid" };
const provider = new Provider(origin, {
  clients: [
    { ...client, client_id: "machine", grant_types: ["client_credentials"], response_types: [] },
    {
      ...client,
      client_id: "person",
      grant_types: ["authorization_code", "refresh_token"],
      // A native client may come back to any port on loopback.
      application_type: "native",
      redirect_uris: ["http://127.0.0.1/oauth/callback", "http://localhost/oauth/callback"],
    },
  ],
  scopes: ["orders", "offline_access", "openid"],
  features: { clientCredentials: { enabled: true }, devInteractions: { enabled: false } },
  pkce: { required: () => true },
  // It then ends the whole sign-in if it sees a refresh token twice.
  rotateRefreshToken: true,
});

const tally = { grants: 0, refusals: 0, orders: 0 };
const accessTokens = [];
provider.on("grant.success", () => tally.grants++);
provider.on("grant.error", () => tally.refusals++);
provider.on("access_token.saved", (token) => accessTokens.push(token));
provider.on("client_credentials.saved", (token) => accessTokens.push(token));
const revoke = (work) => Promise.all(accessTokens.splice(0).map(work));

async function signInAndConsent(request, response) {
  const { params } = await provider.interactionDetails(request, response);
  const grant = new provider.Grant({ accountId: "owner", clientId: params.client_id });
  grant.addOIDCScope(params.scope);
  const result = { login: { accountId: "owner" }, consent: { grantId: await grant.save() } };
  await provider.interactionFinished(request, response, result);
}

async function api(request, response) {
  const text = request.headers.authorization?.replace("Bearer ", "") ?? "";
  const token = (await provider.AccessToken.find(text)) ?? (await provider.ClientCredentials.find(text));
  tally.orders += token && request.method === "POST" ? 1 : 0;
  response.writeHead(token ? 200 : 401).end(JSON.stringify({ seen: text }));
}

const ownRoutes = provider.callback();
server.on("request", async (request, response) => {
  if (request.url.startsWith("/interaction/")) return signInAndConsent(request, response);
  if (request.url.startsWith("/api")) return api(request, response);
  if (!request.url.startsWith("/control/")) return ownRoutes(request, response);
  if (request.url === "/control/end-tokens") await revoke((token) => token.destroy());
  if (request.url === "/control/end-sign-ins") {
    await revoke((token) => provider.AccessToken.revokeByGrantId(token.grantId));
  }
  response.end(JSON.stringify(tally));
});

process.stdout.write(`listening at ${origin}\n`);
process.stdin.on("end", () => process.exit()).resume();
