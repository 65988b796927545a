//! Classes, labels, numbers and rankings through the trainer.
