//! The entry points of the shaders, each with the buffers that it uses.

use std::sync::{Mutex, OnceLock, PoisonError};

use marquetry_gpu::wgpu;

use super::{
    buffers::{Binding, Buffers},
    shaders::{self, WORKGROUP},
};

#[derive(Clone, Copy)]
pub(super) enum Pass {
    Drive,
    Admit,
    Plan,
    RequestAllPlans,
    TidyStreets,
    RunStreets,
    Claim,
    Enter,
    Obey,
    HandBack,
    MarkSpans,
    KeepDensity,
    Pose,
    ReportNear,
    ReportAll,
    ReportContacts,
}

const PASSES: usize = Pass::ReportContacts as usize + 1;

impl Pass {
    fn bindings(self) -> Vec<Binding> {
        [self.entry_point().1, &[Binding::Sizes]].concat()
    }

    /// The default limits allow each eight storage buffers.
    fn entry_point(self) -> (&'static str, &'static [Binding]) {
        use Binding::*;
        match self {
            Self::Drive => ("drive", &[Lanes, Links, Spans, Cars, Tails, Queues, World]),
            Self::Admit => ("admit", &[Lanes, Links, Junctions, Cars, Trips, Tails, Queues, World]),
            Self::Plan => ("plan", &[Lanes, Links, Ways, Routes, Cars, Trips, Queues, World]),
            Self::RequestAllPlans => ("request_all_plans", &[Cars, Trips, World]),
            Self::TidyStreets => ("tidy_streets", &[Lanes, Spans, Cars, Trips, Queues, World]),
            Self::RunStreets => ("run_streets", &[Lanes, Waypoints, Spans, Cars, Trips, Tails, Queues, World]),
            Self::Claim => ("claim", &[Cars, World]),
            Self::Enter => ("enter", &[Lanes, Spans, Cars, Trips, Tails, Queues, World]),
            Self::Obey => ("obey", &[Lanes, Orders, Cars, Trips, World, Instances, Details]),
            Self::HandBack => ("hand_back_cars", &[Lanes, Waypoints, Orders, Cars, Trips, Tails, Queues, World]),
            Self::MarkSpans => ("mark_spans", &[Spans, Queues]),
            Self::KeepDensity => ("keep_density", &[Lanes, Waypoints, Spots, Surroundings, Cars, Trips, World]),
            Self::Pose => ("pose", &[Lanes, Links, Waypoints, Frame, Cars, Trips, World, Instances, Details]),
            Self::ReportNear => ("report_near", &[Cars, Trips, World, Instances, Details, Sightings]),
            Self::ReportAll => ("report_all", &[Cars, Trips, Instances, Details, Sightings]),
            Self::ReportContacts => ("report_contacts", &[Spans, Footprints, Cars, Trips, Queues, World, Instances]),
        }
    }
}

pub(super) struct Passes {
    module: wgpu::ShaderModule,
    /// Each is compiled when it is first needed, since most towns need half of them.
    compiled: [OnceLock<Compiled>; PASSES],
}

struct Compiled {
    pipeline: wgpu::ComputePipeline,
    layout: wgpu::BindGroupLayout,
    /// The last bind group, and the buffers in it.
    bound: Mutex<Option<(Vec<wgpu::Buffer>, wgpu::BindGroup)>>,
}

impl Passes {
    pub(super) fn new(device: &wgpu::Device) -> Self {
        let source = wgpu::ShaderSource::Wgsl(shaders::source().into());
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("traffic"), source });
        Self { module, compiled: Default::default() }
    }

    /// Runs passes in turn, each with so many invocations.
    pub(super) fn run(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        buffers: &Buffers,
        passes: impl IntoIterator<Item = (Pass, u32)>,
    ) {
        let mut recorder =
            encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some("traffic"), timestamp_writes: None });
        for (pass, invocations) in passes.into_iter().filter(|&(_, invocations)| invocations > 0) {
            let compiled = self.compiled[pass as usize].get_or_init(|| self.compile(&buffers.device, pass));
            recorder.set_pipeline(&compiled.pipeline);
            recorder.set_bind_group(0, &compiled.bind(buffers, &pass.bindings()), &[]);
            recorder.dispatch_workgroups(invocations.div_ceil(WORKGROUP), 1, 1);
        }
    }

    fn compile(&self, device: &wgpu::Device, pass: Pass) -> Compiled {
        let (name, bindings) = (pass.entry_point().0, pass.bindings());
        let entry = |&binding: &Binding| wgpu::BindGroupLayoutEntry {
            binding: binding as u32,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer { ty: binding.kind(), has_dynamic_offset: false, min_binding_size: None },
            count: None,
        };
        let (label, entries) = (Some(name), &bindings.iter().map(entry).collect::<Vec<_>>());
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries });
        let whole = wgpu::PipelineLayoutDescriptor { label, bind_group_layouts: &[Some(&layout)], immediate_size: 0 };
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout: Some(&device.create_pipeline_layout(&whole)),
            module: &self.module,
            entry_point: label,
            compilation_options: Default::default(),
            cache: None,
        });
        Compiled { pipeline, layout, bound: Mutex::default() }
    }
}

impl Compiled {
    /// The bind group is made again if a buffer has been replaced by a larger one.
    fn bind(&self, buffers: &Buffers, bindings: &[Binding]) -> wgpu::BindGroup {
        let current = || bindings.iter().map(|&binding| buffers.get(binding));
        let mut bound = self.bound.lock().unwrap_or_else(PoisonError::into_inner);
        bound.take_if(|(earlier, _)| !current().eq(&*earlier));
        let (_, group) = bound.get_or_insert_with(|| {
            let entry = |&binding: &Binding| wgpu::BindGroupEntry {
                binding: binding as u32,
                resource: buffers.get(binding).as_entire_binding(),
            };
            let entries = &bindings.iter().map(entry).collect::<Vec<_>>();
            let group = buffers.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &self.layout,
                entries,
            });
            (current().cloned().collect(), group)
        });
        group.clone()
    }
}
