//! Choosing where to compute.

use std::fmt;
use std::str::FromStr;

use burn::tensor::Device;

use crate::Error;

/// A backend by name. `Device::default()` follows the compiled features and not the hardware, and
/// panics where wgpu finds no adapter; this looks first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum DeviceChoice {
    /// A real GPU if the build and the machine have one, else the CPU.
    #[default]
    Auto,
    /// The CPU through Flex, with the fused kernels.
    Cpu,
    /// The CPU through ndarray.
    NdArray,
    /// wgpu's default adapter, even a software one.
    Wgpu,
}

impl DeviceChoice {
    const ALL: [Self; 4] = [Self::Auto, Self::Cpu, Self::NdArray, Self::Wgpu];

    fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Cpu => "cpu",
            Self::NdArray => "ndarray",
            Self::Wgpu => "wgpu",
        }
    }

    /// The device, without autodiff.
    pub fn open(self) -> Result<Device, Error> {
        let unavailable = |cause: String| Error::Device { name: self.name(), cause };
        match self {
            Self::Auto => {
                #[cfg(feature = "wgpu")]
                if let Ok((device, false)) = wgpu_adapter() {
                    return Ok(device.clone());
                }
                Self::Cpu.open().or_else(|_| Self::NdArray.open()).or_else(|_| Self::Wgpu.open())
            }
            #[cfg(feature = "flex")]
            Self::Cpu => Ok(Device::flex()),
            #[cfg(feature = "ndarray")]
            #[allow(deprecated)]
            Self::NdArray => Ok(Device::ndarray()),
            #[cfg(feature = "wgpu")]
            Self::Wgpu => wgpu_adapter().clone().map(|(device, _)| device).map_err(unavailable),
            #[allow(unreachable_patterns)]
            _ => {
                let feature = if self == Self::Cpu { "flex" } else { self.name() };
                Err(unavailable(format!("this build lacks it; build with `--features {feature}`")))
            }
        }
    }
}

/// Whether the device computes on the caller's own threads, so that nothing is gained by running ahead of it.
pub(crate) fn is_cpu(device: &Device) -> bool {
    [DeviceChoice::Cpu, DeviceChoice::NdArray]
        .into_iter()
        .any(|cpu| cpu.open().is_ok_and(|cpu| cpu == *device))
}

/// The default adapter and whether it is a software one. Looking for it is slow, so the answer is kept.
#[cfg(feature = "wgpu")]
fn wgpu_adapter() -> &'static Result<(Device, bool), String> {
    use burn::tensor::DeviceKind;
    use burn::tensor::wgpu::WgpuInitError;

    static ADAPTER: std::sync::OnceLock<Result<(Device, bool), String>> = std::sync::OnceLock::new();
    ADAPTER.get_or_init(|| {
        let device = match Device::wgpu_options().init() {
            Ok(device) => device,
            // A process registers an adapter once, and the application was first.
            Err(WgpuInitError::Registration { .. }) => Device::wgpu(DeviceKind::DefaultDevice),
            Err(error) => {
                return Err(format!("it needs a GPU with a Vulkan, Metal or DirectX 12 driver ({error})"));
            }
        };
        let is_software = device.identity().is_some_and(|identity| identity.physical.is_none());
        Ok((device, is_software))
    })
}

impl fmt::Display for DeviceChoice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for DeviceChoice {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let unknown = || Error::UnknownDevice { name: text.to_owned() };
        Self::ALL.into_iter().find(|choice| choice.name() == text).ok_or_else(unknown)
    }
}
