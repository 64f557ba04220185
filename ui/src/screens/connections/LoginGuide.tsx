// The steps by which a service's login is got.

export function LoginGuide({ steps, isOpen }: { steps: string[]; isOpen: boolean }) {
  if (steps.length === 0) return null;
  return (
    <details className="login-guide well" open={isOpen}>
      <summary>How to get its login</summary>
      <ol className="numbered stack tight">
        {steps.map((step) => (
          <li key={step}>{step}</li>
        ))}
      </ol>
    </details>
  );
}
