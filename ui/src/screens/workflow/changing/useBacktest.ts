// Asks for a backtest part by part, until it is over or stopped.

import { useInfiniteQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { type Backtest, type BacktestRequest, commands } from "../../../bindings";
import { askedOnce } from "../../../engine";

/** Which events to try. */
export type Reach = Pick<BacktestRequest, "last" | "since" | "search">;

export const USUAL_REACH: Reach = { last: null, since: null, search: null };

export type Backtesting = ReturnType<typeof useBacktest>;

export function useBacktest(id: string, file: string, enabled: boolean) {
  const [{ reach, isStopped }, setAsked] = useState({ reach: USUAL_REACH, isStopped: false });
  const query = useInfiniteQuery({
    queryKey: ["backtest", id, file, reach],
    queryFn: ({ pageParam }) => commands.backtest(id, { file, ...reach, in_parts: true, so_far: pageParam }),
    initialPageParam: null as Backtest | null,
    getNextPageParam: (found) => (found.next ? found : null),
    maxPages: 1,
    enabled,
    ...askedOnce,
  });
  const { data, error, hasNextPage, isFetching, fetchNextPage, refetch } = query;
  const found = data?.pages[0];
  const isOver = found !== undefined && !hasNextPage;
  const isGoing = enabled && !isOver && !isStopped && (isFetching || !error);
  useEffect(() => {
    if (isGoing && hasNextPage && !isFetching) void fetchNextPage();
  }, [isGoing, hasNextPage, isFetching, fetchNextPage, found]);
  return {
    id,
    file,
    reach,
    found,
    error: isGoing ? null : error,
    isGoing,
    isOver,
    choose: (reach: Reach) => setAsked({ reach, isStopped: false }),
    stop: () => setAsked({ reach, isStopped: true }),
    goOn: () => {
      setAsked({ reach, isStopped: false });
      if (error) void (found ? fetchNextPage() : refetch());
    },
  };
}
