//! What nets are trained on.

use std::fmt;
use std::str::FromStr;

use burn::tensor;

/// The CPU, or one of burn's GPU back ends that this build has. Texel weights always use the CPU.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Device(Backend);

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum Backend {
    #[default]
    Cpu,
    #[cfg(feature = "wgpu")]
    Wgpu,
    #[cfg(feature = "cuda")]
    Cuda,
}

/// A device that is unknown, or that this build or this machine lacks.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum DeviceError {
    #[error("this build has no {0}; make one with `cargo build --release --features {0}`")]
    NotBuilt(String),
    #[error("this machine has no GPU that {0} can use; check its driver, or use --device cpu")]
    Absent(Device),
    #[error("a device is cpu, wgpu or cuda")]
    Unknown,
}

impl Device {
    pub(crate) fn is_cpu(self) -> bool {
        self.0 == Backend::Cpu
    }

    /// burn would panic, and only once training begins.
    #[cfg(any(feature = "wgpu", feature = "cuda"))]
    fn if_present(self, kind: tensor::DeviceType) -> Result<Self, DeviceError> {
        if tensor::Device::enumerate(kind).is_empty() {
            Err(DeviceError::Absent(self))
        } else {
            Ok(self)
        }
    }

    pub(crate) fn burn(self) -> tensor::Device {
        match self.0 {
            Backend::Cpu => tensor::Device::flex(),
            #[cfg(feature = "wgpu")]
            Backend::Wgpu => tensor::Device::wgpu(tensor::DeviceKind::DefaultDevice),
            #[cfg(feature = "cuda")]
            Backend::Cuda => tensor::Device::cuda(0),
        }
    }
}

impl FromStr for Device {
    type Err = DeviceError;

    fn from_str(name: &str) -> Result<Self, DeviceError> {
        match name.trim().to_ascii_lowercase().as_str() {
            "cpu" => Ok(Self(Backend::Cpu)),
            #[cfg(feature = "wgpu")]
            "wgpu" => Self(Backend::Wgpu).if_present(tensor::DeviceType::Wgpu),
            #[cfg(feature = "cuda")]
            "cuda" => Self(Backend::Cuda).if_present(tensor::DeviceType::Cuda),
            name if ["wgpu", "cuda"].contains(&name) => Err(DeviceError::NotBuilt(name.to_owned())),
            _ => Err(DeviceError::Unknown),
        }
    }
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{:?}", self.0).to_lowercase())
    }
}
