const PATIENCE_MS = 10_000;

/** Logs how a worker is, without the noise of an ordinary start or every line of an image build. */
export class StatusLog {
  private said = '';
  private pending?: { text: string; timer: NodeJS.Timeout };

  constructor(private readonly log: (text: string) => void) {}

  lasting(text: string): void {
    clearTimeout(this.pending?.timer);
    this.pending = undefined;
    if (text !== this.said) this.log((this.said = text));
  }

  /** A state that usually ends by itself. The newest one is logged if nothing lasting follows soon. */
  passing(text: string): void {
    const timer =
      this.pending?.timer ?? setTimeout(() => this.lasting(this.pending?.text ?? text), PATIENCE_MS);
    this.pending = { text, timer: timer.unref() };
  }
}
