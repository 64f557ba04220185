// GraphQL, completed and checked against the shop's own schema. Loaded when a field first needs it.

import { useQuery } from "@tanstack/react-query";
import { completion, graphqlLanguageSupport, lint, stateExtensions } from "cm6-graphql";
import { buildClientSchema, type GraphQLSchema, type IntrospectionQuery, parse, validate } from "graphql";
import { parse as parseJson } from "lossless-json";
import { useMemo } from "react";
import { commands } from "../../../bindings";
import { askedOnce, asProblem } from "../../../engine";
import { useSettled } from "../../../lib/hooks";
import { Remark } from "../forms/findings";
import { Code, type CodeProps } from "./Code";

const MOST_MISTAKES = 3;

async function shopSchema(connection: string | null): Promise<GraphQLSchema> {
  const answer = parseJson(await commands.shopSchema(connection)) as IntrospectionQuery;
  return buildClientSchema(answer, { assumeValid: true });
}

export function GraphqlCode({ connection, ...props }: CodeProps & { connection: string | null }) {
  const { data: schema, error } = useQuery({
    queryKey: ["schema", connection],
    queryFn: () => shopSchema(connection),
    meta: askedOnce.meta,
    staleTime: Infinity,
    structuralSharing: false,
  });
  const language = useMemo(
    () => [graphqlLanguageSupport(), schema ? [completion, lint, stateExtensions(schema)] : []],
    [schema],
  );
  const settled = useSettled(props.value);
  const mistakes = useMemo(() => (schema ? mistakesIn(settled, schema) : undefined), [settled, schema]);
  return (
    <>
      <Code language={language} {...props} />
      {mistakes?.map((mistake) => (
        <Remark key={mistake} severity="advice">
          {mistake}
        </Remark>
      ))}
      {mistakes?.length === 0 && <span className="small faint">It fits your shop's schema.</span>}
      {error && <span className="small faint">It is not checked against a shop. {asProblem(error).detail}</span>}
    </>
  );
}

/** Nothing for a document that cannot be read, which the engine reports. */
function mistakesIn(document: string, schema: GraphQLSchema): string[] | undefined {
  try {
    const messages = validate(schema, parse(document)).map(({ message }) => message);
    return [...new Set(messages)].slice(0, MOST_MISTAKES);
  } catch {
    return undefined;
  }
}
