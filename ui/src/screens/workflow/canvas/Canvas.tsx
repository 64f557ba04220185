// A workflow from top to bottom, laid out by itself, on a surface that can be zoomed and pulled about.

import { Maximize, ZoomIn, ZoomOut } from "lucide-react";
import { type ComponentProps, type PointerEvent, type ReactNode, useEffect, useLayoutEffect, useState } from "react";
import { Button } from "../../../components";
import { useKeydown } from "../../../lib/hooks";
import { followPointer } from "./drag";
import "./canvas.css";

const [LEAST_ZOOM, MOST_ZOOM, ZOOM_STEP] = [0.2, 1.5, 1.2];
/** Until a zoom is chosen, a workflow that is too wide shrinks by itself, but no further than this. */
const LEAST_LEGIBLE = 0.7;

interface CanvasProps extends ComponentProps<"div"> {
  /** Further buttons, beside those that zoom. */
  tools?: ReactNode;
}

export function Canvas({ tools, children, onPointerDown, ...rest }: CanvasProps) {
  const [scroller, setScroller] = useState<HTMLElement | null>(null);
  const [content, setContent] = useState<HTMLElement | null>(null);
  const [size, setSize] = useState({ width: 0, height: 0, room: 0 });
  const [chosenZoom, setZoom] = useState<number>();
  const zoom = chosenZoom ?? (size.room < size.width ? Math.max(LEAST_LEGIBLE, size.room / size.width) : 1);

  useLayoutEffect(() => {
    if (!content || !scroller) return;
    const measure = () =>
      setSize({ width: content.offsetWidth, height: content.offsetHeight, room: scroller.offsetWidth });
    const observer = new ResizeObserver(measure);
    [content, scroller].forEach((element) => observer.observe(element));
    return () => observer.disconnect();
  }, [content, scroller]);

  // Whenever the picture changes its width, the chosen step stays in sight, or else the line down the middle.
  useLayoutEffect(() => {
    scroller?.scrollTo({ left: (scroller.scrollWidth - scroller.clientWidth) / 2 });
    scroller?.querySelector("[aria-pressed=true]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [scroller, size.width, size.room, zoom]);

  function zoomTo(wanted: number) {
    const next = Math.min(MOST_ZOOM, Math.max(LEAST_ZOOM, wanted));
    scroller?.scrollTo({ top: (scroller.scrollTop * next) / zoom });
    setZoom(next);
  }

  useEffect(() => {
    function onWheel(event: WheelEvent) {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      zoomTo(zoom * Math.exp(-event.deltaY / 400));
    }
    // React's own wheel listeners are passive, and could not keep the page from scrolling.
    scroller?.addEventListener("wheel", onWheel, { passive: false });
    return () => scroller?.removeEventListener("wheel", onWheel);
  });

  useKeydown((event) => {
    const wanted = { "+": zoom * ZOOM_STEP, "=": zoom * ZOOM_STEP, "-": zoom / ZOOM_STEP, "0": 1 }[event.key];
    if (!wanted || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    zoomTo(wanted);
  });

  function pull(event: PointerEvent<HTMLDivElement>) {
    onPointerDown?.(event);
    const target = event.target as Element;
    const isOnScrollbar = target === scroller && event.nativeEvent.offsetX >= scroller.clientWidth;
    const isBelow = target === scroller && event.nativeEvent.offsetY >= scroller.clientHeight;
    if (!scroller || event.button !== 0 || target.closest("button") || isOnScrollbar || isBelow) return;
    const [left, top] = [scroller.scrollLeft + event.clientX, scroller.scrollTop + event.clientY];
    followPointer(event, { move: ({ x, y }) => scroller.scrollTo(left - x, top - y) });
  }

  const fit = () => scroller && zoomTo(Math.min(1, size.room / size.width, scroller.clientHeight / size.height));
  return (
    <div className="canvas grow">
      <div className="canvas-scroller" ref={setScroller} onPointerDown={pull} {...rest}>
        <div className="canvas-extent" style={{ width: size.width * zoom, height: size.height * zoom }}>
          <div className="canvas-content column" ref={setContent} style={zoom === 1 ? undefined : { scale: zoom }}>
            {children}
          </div>
        </div>
      </div>
      <div className="canvas-tools" role="toolbar" aria-label="Canvas">
        {tools}
        <Button look="quiet" icon={ZoomOut} aria-label="Zoom out" onClick={() => zoomTo(zoom / ZOOM_STEP)} />
        <Button look="quiet" className="figures small" title="Back to 100%" onClick={() => zoomTo(1)}>
          {`${Math.round(zoom * 100)}%`}
        </Button>
        <Button look="quiet" icon={ZoomIn} aria-label="Zoom in" onClick={() => zoomTo(zoom * ZOOM_STEP)} />
        <Button look="quiet" icon={Maximize} aria-label="Show it all" onClick={fit} />
      </div>
    </div>
  );
}
