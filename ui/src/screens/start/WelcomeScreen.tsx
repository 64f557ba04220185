// The first start: the three ways to begin.

import { useMutation } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { ChevronRight, FlaskConical, LoaderCircle, type LucideIcon, Server, ShoppingBag } from "lucide-react";
import icon from "../../../../icons/icon.svg";
import { commands } from "../../bindings";
import { Refusal, Tile, useDialog } from "../../components";
import { ConnectDialog, reopen } from "../engines/ConnectDialog";
import "./start.css";

export function WelcomeScreen() {
  const connect = useDialog(() => <ConnectDialog />);
  const practise = useMutation({ mutationFn: () => commands.choosePractice(true), onSuccess: reopen });
  return (
    <div className="scroller inline">
      <div className="welcome stack">
        <header>
          <img src={icon} alt="" />
          <h1 className="headline">Welcome to Reprise</h1>
          <p className="soft">It runs your Shopify store's workflows, and helps you put them right when they fail.</p>
        </header>
        <div className="card divided rows">
          <button type="button" className="line" data-row onClick={() => practise.mutate()}>
            <Way icon={FlaskConical} title="Try the practice shop" busy={practise.isPending}>
              Pretend orders that go wrong, for you to put right. Nothing is real, and nothing is kept.
            </Way>
          </button>
          <Link to="/connect" className="line" data-row>
            <Way icon={ShoppingBag} title="Connect my store">
              Run your workflows on this computer. A guide takes you through it, with no programming.
            </Way>
          </Link>
          <button type="button" className="line" data-row aria-haspopup="dialog" onClick={() => connect.open()}>
            <Way icon={Server} title="Connect to my team's engine">
              Reprise already runs on a server, and you have its address and a token.
            </Way>
          </button>
        </div>
        <Refusal error={practise.error} />
        <Link to="/attention" className="link small">
          Look around first
        </Link>
      </div>
      {connect.shown}
    </div>
  );
}

function Way({ icon, title, busy, children }: { icon: LucideIcon; title: string; busy?: boolean; children: string }) {
  return (
    <>
      <Tile icon={icon} />
      <span className="grow two-lines">
        <strong>{title}</strong>
        <span className="soft">{children}</span>
      </span>
      {busy ? <LoaderCircle className="spin" /> : <ChevronRight className="faint" />}
    </>
  );
}
